#include "common/io/unpack/isal.h"

struct inflate_state *isal_new(void)
{
	return NULL;
}

void isal_begin(struct inflate_state *state)
{
}

int isal_continue(struct inflate_state *state, z_stream *stream)
{
	return Z_STREAM_ERROR;
}

bool isal_unpack_zlib(struct span packed, char *room, size_t size)
{
	return false;
}

bool isal_pack(z_stream *stream, bool is_last)
{
	return false;
}
