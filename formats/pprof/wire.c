#include "formats/pprof/wire.h"

void wire_add_varint(struct buffer *message, uint64_t value)
{
	char *end = buffer_reserve(message, VARINT_SIZE_MAX);

	for (; value >= 0x80; value >>= 7)
		*end++ = (char)(value | 0x80);
	*end++ = (char)value;
	message->len = (size_t)(end - message->ptr);
}

void wire_add_number(struct buffer *message, unsigned number, uint64_t value)
{
	if (!value)
		return;
	wire_add_varint(message, number << WIRE_TYPE_BITS | WIRE_VARINT);
	wire_add_varint(message, value);
}

void wire_add_bytes(struct buffer *message, unsigned number, struct span bytes)
{
	wire_add_varint(message, number << WIRE_TYPE_BITS | WIRE_BYTES);
	wire_add_varint(message, bytes.len);
	buffer_add(message, bytes);
}

void wire_move(struct buffer *message, unsigned number, struct buffer *inner)
{
	wire_add_bytes(message, number, buffer_span(inner));
	inner->len = 0;
}
