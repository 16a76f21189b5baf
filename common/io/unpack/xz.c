#include <lzma.h>
#include <pthread.h>

#include "common/base/dynlib.h"
#include "common/base/limits.h"
#include "common/io/unpack/unpacker.h"

#define LZMA_FUNCTIONS(X) X(lzma_stream_decoder) X(lzma_code) X(lzma_end)

static struct {
	LZMA_FUNCTIONS(DYNLIB_POINTER)
} liblzma;

static void load(void)
{
	DYNLIB_LOAD("liblzma.so.5", LZMA_FUNCTIONS, liblzma);
}

struct xz {
	lzma_stream stream;
	lzma_ret status; /* The library forgets what a failure was. */
	bool is_finished;
};

static void *open_stream(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load);
	if (!liblzma.lzma_end)
		return NULL;

	struct xz *xz = alloc_zeroed(1, sizeof(*xz));

	xz->status = liblzma.lzma_stream_decoder(&xz->stream, LIMIT_TEXT, LZMA_CONCATENATED);
	return xz;
}

static void close_stream(void *stream)
{
	liblzma.lzma_end(&((struct xz *)stream)->stream);
	free(stream);
}

static const char *unpack(void *stream, struct span *packed, char *room, size_t size,
			  size_t *filled)
{
	struct xz *xz = stream;

	xz->stream.next_in = (const uint8_t *)packed->ptr;
	xz->stream.avail_in = packed->len;
	xz->stream.next_out = (uint8_t *)room + *filled;
	xz->stream.avail_out = size - *filled;
	if (!xz->is_finished && (xz->status == LZMA_OK || xz->status == LZMA_BUF_ERROR))
		xz->status = liblzma.lzma_code(&xz->stream, LZMA_RUN);
	*packed = span_from(*packed, packed->len - xz->stream.avail_in);
	*filled = size - xz->stream.avail_out;
	if (xz->status == LZMA_MEM_ERROR)
		alloc_failed();
	if (xz->status == LZMA_MEMLIMIT_ERROR)
		return "has a dictionary past the limit of 128 MiB";
	return xz->status != LZMA_OK && xz->status != LZMA_BUF_ERROR ? "is corrupt" : NULL;
}

static bool is_whole(void *stream)
{
	struct xz *xz = stream;

	xz->is_finished = true;
	return liblzma.lzma_code(&xz->stream, LZMA_FINISH) == LZMA_STREAM_END;
}

const struct unpacker xz_unpacker = { "xz", "xzcat", open_stream, close_stream, unpack, is_whole };
