#include "common/io/unpack/isal.h"

#include <isa-l/igzip_lib.h>
#include <pthread.h>

#include "common/base/alloc.h"
#include "common/base/dynlib.h"

#define ISAL_FUNCTIONS(X)    \
	X(isal_inflate_init) \
	X(isal_inflate) X(isal_deflate_stateless_init) X(isal_deflate_stateless)

static struct {
	ISAL_FUNCTIONS(DYNLIB_POINTER)
} libisal;

static bool loaded;

static void load(void)
{
	loaded = DYNLIB_LOAD("libisal.so.2", ISAL_FUNCTIONS, libisal);
}

static bool is_at_hand(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load);
	return loaded;
}

struct inflate_state *isal_new(void)
{
	return is_at_hand() ? alloc_aligned(sizeof(struct inflate_state)) : NULL;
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

bool isal_pack(z_stream *stream, bool is_last)
{
	if (!is_at_hand())
		return false;

	struct {
		struct isal_zstream stream;
		uint8_t tables[ISAL_DEF_LVL2_DEFAULT];
	} *work = alloc_aligned(sizeof(*work));
	struct isal_zstream *state = &work->stream;

	libisal.isal_deflate_stateless_init(state);
	state->hist_bits = ISAL_DEF_MAX_HIST_BITS; /* Version 2.30 leaves it unset. */
	state->level = 2;
	state->level_buf = work->tables;
	state->level_buf_size = sizeof(work->tables);
	state->next_in = stream->next_in;
	state->avail_in = stream->avail_in;
	state->next_out = stream->next_out;
	state->avail_out = stream->avail_out;
	state->flush = is_last ? NO_FLUSH : FULL_FLUSH;
	state->end_of_stream = is_last;

	bool ok = libisal.isal_deflate_stateless(state) == COMP_OK;

	stream->total_out = ok ? state->total_out : 0;
	free(work);
	return ok;
}
