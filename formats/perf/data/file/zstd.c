#include "formats/perf/data/file/zstd.h"

#include <zstd.h>

#include "common/base/alloc.h"
#include "common/base/dynlib.h"

#define BLOCK_HEADER_SIZE 3

#define ZSTD_FUNCTIONS(X) \
	X(ZSTD_createDStream) X(ZSTD_freeDStream) X(ZSTD_decompressStream) X(ZSTD_isError)

static struct {
	ZSTD_FUNCTIONS(DYNLIB_POINTER)
} libzstd;

bool zstd_supported(void)
{
	static const char *const names[] = { ZSTD_FUNCTIONS(DYNLIB_NAME) NULL };

	return libzstd.ZSTD_isError || dynlib_load("libzstd.so.1", names, &libzstd);
}

bool zstd_unpack(struct zstd *stream, struct span *packed, char *room, size_t size, size_t *filled)
{
	ZSTD_inBuffer in = { packed->ptr, packed->len, 0 };
	ZSTD_outBuffer out = { room, size, *filled };

	if (!stream->decoder && !(stream->decoder = libzstd.ZSTD_createDStream()))
		alloc_failed();

	size_t wanted = libzstd.ZSTD_decompressStream(stream->decoder, &out, &in);

	if (libzstd.ZSTD_isError(wanted))
		return false;
	stream->in_block = wanted != 0 && wanted != BLOCK_HEADER_SIZE;
	*packed = span_from(*packed, in.pos);
	*filled = out.pos;
	return true;
}

void zstd_release(struct zstd *stream)
{
	if (stream->decoder)
		libzstd.ZSTD_freeDStream(stream->decoder);
}
