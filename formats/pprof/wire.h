/* wire.h - protobuf's encoding, as much of it as pprof uses.
 * Reading never passes the end of a message; it sets the cursor's `overrun` instead. */
#ifndef FORMATS_PPROF_WIRE_H
#define FORMATS_PPROF_WIRE_H

#include "common/base/buffer.h"
#include "common/io/cursor.h"

enum wire_type { WIRE_VARINT, WIRE_64_BITS, WIRE_BYTES, WIRE_32_BITS = 5, WIRE_INVALID = 8 };

struct wire_field {
	uint64_t number;
	enum wire_type type;
	uint64_t value; /* A varint, or the length that the bytes claim to have. */
	struct span bytes; /* A varint's encoding too, which reads as a packed list of one. */
};

/* False at the end of the message, and with `overrun` for a field that is cut or WIRE_INVALID. */
bool wire_next(struct cursor *message, struct wire_field *field);

/* Sets values[n] to the varint in field n, or to 0, for each n below `count`. */
bool wire_read_numbers(struct span message, uint64_t *values, size_t count);

void wire_add_varint(struct buffer *message, uint64_t value);
void wire_add_number(struct buffer *message, unsigned number, uint64_t value); /* Omits a 0. */
void wire_add_bytes(struct buffer *message, unsigned number, struct span bytes);

/* Adds `inner` as a field, and empties it for the next one. */
void wire_move(struct buffer *message, unsigned number, struct buffer *inner);

#endif
