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

#define WIRE_TYPE_BITS 3

/* Most numbers in a profile take a byte or two. */
static inline __attribute__((always_inline)) uint64_t wire_take_varint(struct cursor *cursor)
{
	const unsigned char *bytes = (const unsigned char *)cursor->rest.ptr;

	if (cursor->rest.len < 2 || bytes[0] & bytes[1] & 0x80)
		return take_varint(cursor);

	unsigned has_two = bytes[0] >> 7;

	cursor->rest = span_from(cursor->rest, 1 + has_two);
	return (bytes[0] & 0x7fU) | has_two * bytes[1] << 7;
}

/* False at the end of the message, and with `overrun` for a field that is cut or WIRE_INVALID. */
static inline __attribute__((always_inline)) bool wire_next(struct cursor *message,
							    struct wire_field *field)
{
	if (!message->rest.len)
		return false;

	uint64_t tag = wire_take_varint(message);
	struct span start = message->rest;

	*field = (struct wire_field){ tag >> WIRE_TYPE_BITS, tag % (1 << WIRE_TYPE_BITS), 0,
				      SPAN("") };
	if (message->overrun)
		return false;
	if (field->number && field->type == WIRE_VARINT) {
		field->value = wire_take_varint(message);
		field->bytes = span_before(start, start.len - message->rest.len);
	} else if (field->number && field->type == WIRE_BYTES) {
		field->value = wire_take_varint(message);
		field->bytes = take_bytes(message, field->value);
	} else if (field->number && (field->type == WIRE_64_BITS || field->type == WIRE_32_BITS)) {
		take_bytes(message, field->type == WIRE_64_BITS ? 8 : 4);
	} else {
		field->type = WIRE_INVALID;
		*message = (struct cursor){ SPAN(""), true };
	}
	return !message->overrun;
}

/* Sets values[n] to the varint in field n, or to 0, for each n below `count`. */
static inline bool wire_read_numbers(struct span message, uint64_t *values, size_t count)
{
	struct cursor cursor = cursor_over(message);

	memset(values, 0, count * sizeof(*values));
	for (struct wire_field field; wire_next(&cursor, &field);)
		if (field.type == WIRE_VARINT && field.number < count)
			values[field.number] = field.value;
	return !cursor.overrun;
}

void wire_add_varint(struct buffer *message, uint64_t value);
void wire_add_number(struct buffer *message, unsigned number, uint64_t value); /* Omits a 0. */
void wire_add_bytes(struct buffer *message, unsigned number, struct span bytes);

/* Adds `inner` as a field, and empties it for the next one. */
void wire_move(struct buffer *message, unsigned number, struct buffer *inner);

#endif
