#include "formats/perf/data/file/zstd.h"

#include <zstd.h>

#include "common/base/alloc.h"
#include "common/base/dynlib.h"

#define ZSTD_FUNCTIONS(X) \
	X(ZSTD_createDStream) X(ZSTD_freeDStream) X(ZSTD_decompressStream) X(ZSTD_isError)

static struct {
	ZSTD_FUNCTIONS(DYNLIB_POINTER)
} zstd;

bool zstd_supported(void)
{
	static const char *const names[] = { ZSTD_FUNCTIONS(DYNLIB_NAME) NULL };

	return zstd.ZSTD_isError || dynlib_load("libzstd.so.1", names, &zstd);
}

bool zstd_unpack(void **state, struct span *packed, char *room, size_t size, size_t *filled)
{
	ZSTD_inBuffer in = { packed->ptr, packed->len, 0 };
	ZSTD_outBuffer out = { room, size, *filled };

	if (!*state && !(*state = zstd.ZSTD_createDStream()))
		alloc_failed();
	if (zstd.ZSTD_isError(zstd.ZSTD_decompressStream(*state, &out, &in)))
		return false;
	*packed = span_from(*packed, in.pos);
	*filled = out.pos;
	return true;
}

void zstd_free(void *state)
{
	if (state)
		zstd.ZSTD_freeDStream(state);
}
