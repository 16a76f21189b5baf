#include "common/io/unpack/zstd.h"

#include <zstd.h>
#include <zstd_errors.h>

#include "common/base/alloc.h"
#include "common/base/dynlib.h"

#define BLOCK_HEADER_SIZE 3

#define ZSTD_FUNCTIONS(X) \
	X(ZSTD_createDStream) X(ZSTD_freeDStream) X(ZSTD_decompressStream) X(ZSTD_getErrorCode)

static struct {
	ZSTD_FUNCTIONS(DYNLIB_POINTER)
} libzstd;

bool zstd_supported(void)
{
	return libzstd.ZSTD_getErrorCode || DYNLIB_LOAD("libzstd.so.1", ZSTD_FUNCTIONS, libzstd);
}

bool zstd_unpack(struct zstd *stream, struct span *packed, char *room, size_t size, size_t *filled)
{
	ZSTD_inBuffer in = { packed->ptr, packed->len, 0 };
	ZSTD_outBuffer out = { room, size, *filled };

	if (!stream->decoder && !(stream->decoder = libzstd.ZSTD_createDStream()))
		alloc_failed();

	size_t wanted = libzstd.ZSTD_decompressStream(stream->decoder, &out, &in);
	ZSTD_ErrorCode failure = libzstd.ZSTD_getErrorCode(wanted);

	if (failure) {
		stream->damage = failure == ZSTD_error_frameParameter_windowTooLarge ?
					 "has a window past the limit of 128 MiB" :
					 "is corrupt";
		return false;
	}
	/* Between two frames, a call that does nothing asks for the next one. */
	if (in.pos || out.pos > *filled)
		stream->in_frame = wanted != 0;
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

static void *open_stream(void)
{
	return zstd_supported() ? alloc_zeroed(1, sizeof(struct zstd)) : NULL;
}

static void close_stream(void *stream)
{
	zstd_release(stream);
	free(stream);
}

/* The library stops after each frame. */
static const char *unpack(void *stream, struct span *packed, char *room, size_t size,
			  size_t *filled)
{
	struct zstd *zstd = stream;

	while (!zstd->damage && zstd_unpack(zstd, packed, room, size, filled) && packed->len &&
	       *filled < size)
		;
	return zstd->damage;
}

static bool is_whole(void *stream)
{
	return !((struct zstd *)stream)->in_frame;
}

const struct unpacker zstd_unpacker = {
	"zstd", "zstdcat", open_stream, close_stream, unpack, is_whole,
};
