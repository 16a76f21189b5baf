/* isal.h - inflates and deflates with ISA-L, which is loaded on first use. */
#ifndef COMMON_IO_UNPACK_ISAL_H
#define COMMON_IO_UNPACK_ISAL_H

#include <zlib.h>

#include "common/base/span.h"

struct inflate_state;

/* Returns NULL without the library. Release it with free(). */
struct inflate_state *isal_new(void);

/* Call it after each gzip member's header. */
void isal_begin(struct inflate_state *state);

/* As zlib's inflate(), of whose stream it uses only the two buffers. It checks the trailer too. */
int isal_continue(struct inflate_state *state, z_stream *stream);

/* Fails unless the zlib stream gives exactly `size` bytes, and also without the library. */
bool isal_unpack_zlib(struct span packed, char *room, size_t size);

/* Deflates all the stream's input quickly into its room, as blocks that end on a whole byte. Fails
 * without the library, or if the room is too small. */
bool isal_pack(z_stream *stream, bool is_last);

#endif
