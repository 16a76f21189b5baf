#include "common/io/unpack/isal.h"

#include <isa-l/igzip_lib.h>
#include <pthread.h>

#include "common/base/alloc.h"
#include "common/base/dynlib.h"

#define ISAL_FUNCTIONS(X) X(isal_inflate_init) X(isal_inflate)

static struct {
	ISAL_FUNCTIONS(DYNLIB_POINTER)
} libisal;

static bool loaded;

static void load(void)
{
	loaded = DYNLIB_LOAD("libisal.so.2", ISAL_FUNCTIONS, libisal);
}

struct inflate_state *isal_new(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load);
	return loaded ? alloc_aligned(sizeof(struct inflate_state)) : NULL;
}

void isal_begin(struct inflate_state *state)
{
	libisal.isal_inflate_init(state);
	state->crc_flag = ISAL_GZIP_NO_HDR_VER;
}

int isal_continue(struct inflate_state *state, z_stream *stream)
{
	state->next_in = stream->next_in;
	state->avail_in = stream->avail_in;
	state->next_out = stream->next_out;
	state->avail_out = stream->avail_out;

	int status = libisal.isal_inflate(state);

	stream->next_in = state->next_in;
	stream->avail_in = state->avail_in;
	stream->next_out = state->next_out;
	stream->avail_out = state->avail_out;
	if (status != ISAL_DECOMP_OK)
		return Z_DATA_ERROR;
	return state->block_state == ISAL_BLOCK_FINISH ? Z_STREAM_END : Z_OK;
}

bool isal_unpack_zlib(struct span packed, char *room, size_t size)
{
	struct inflate_state *state = isal_new();
	z_stream stream = { .next_in = (Bytef *)packed.ptr,
			    .avail_in = (uInt)packed.len,
			    .next_out = (Bytef *)room,
			    .avail_out = (uInt)size };

	if (!state)
		return false;
	libisal.isal_inflate_init(state);
	state->crc_flag = ISAL_ZLIB;

	bool whole = isal_continue(state, &stream) == Z_STREAM_END && state->total_out == size;

	free(state);
	return whole;
}
