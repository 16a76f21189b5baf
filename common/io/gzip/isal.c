#include "common/io/gzip/isal.h"

#include <isa-l/igzip_lib.h>

#include "common/base/alloc.h"
#include "common/base/dynlib.h"

#define ISAL_FUNCTIONS(X) X(isal_inflate_init) X(isal_inflate)

static struct {
	ISAL_FUNCTIONS(DYNLIB_POINTER)
} libisal;

struct inflate_state *isal_new(void)
{
	static const char *const names[] = { ISAL_FUNCTIONS(DYNLIB_NAME) NULL };

	return libisal.isal_inflate || dynlib_load("libisal.so.2", names, &libisal) ?
		       alloc_aligned(sizeof(struct inflate_state)) :
		       NULL;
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
