#include "common/symbols/stripped/xz.h"

#include <lzma.h>
#include <pthread.h>

#include "common/base/dynlib.h"
#include "common/base/limits.h"

#define PIECE ((size_t)64 << 10)

#define LZMA_FUNCTIONS(X) X(lzma_stream_decoder) X(lzma_code) X(lzma_end)

static struct {
	LZMA_FUNCTIONS(DYNLIB_POINTER)
} liblzma;

static void load(void)
{
	static const char *const names[] = { LZMA_FUNCTIONS(DYNLIB_NAME) NULL };

	dynlib_load("liblzma.so.5", names, &liblzma);
}

bool xz_unpack(struct span packed, struct buffer *bytes)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	lzma_stream stream = { .next_in = (const uint8_t *)packed.ptr, .avail_in = packed.len };

	pthread_once(&once, load);
	if (!liblzma.lzma_end)
		return false;

	lzma_ret status = liblzma.lzma_stream_decoder(&stream, LIMIT_TEXT, 0);

	while (status == LZMA_OK && bytes->len <= LIMIT_TEXT) {
		stream.next_out = (uint8_t *)buffer_reserve(bytes, PIECE);
		stream.avail_out = PIECE;
		status = liblzma.lzma_code(&stream, LZMA_FINISH);
		bytes->len += PIECE - stream.avail_out;
	}
	liblzma.lzma_end(&stream);
	return status == LZMA_STREAM_END;
}
