#include "formats/pprof/wire.h"

#define TYPE_BITS 3

bool wire_next(struct cursor *message, struct wire_field *field)
{
	if (!message->rest.len)
		return false;

	uint64_t tag = take_varint(message);
	struct span start = message->rest;

	*field = (struct wire_field){ tag >> TYPE_BITS, tag % (1 << TYPE_BITS), 0, SPAN("") };
	if (message->overrun)
		return false;
	switch (field->number ? field->type : WIRE_INVALID) {
	case WIRE_VARINT:
		field->value = take_varint(message);
		field->bytes = span_before(start, start.len - message->rest.len);
		break;
	case WIRE_BYTES:
		field->value = take_varint(message);
		field->bytes = take_bytes(message, field->value);
		break;
	case WIRE_64_BITS:
		take_u64(message);
		break;
	case WIRE_32_BITS:
		take_u32(message);
		break;
	default:
		field->type = WIRE_INVALID;
		*message = (struct cursor){ SPAN(""), true };
	}
	return !message->overrun;
}

bool wire_read_numbers(struct span message, uint64_t *values, size_t count)
{
	struct cursor cursor = cursor_over(message);

	memset(values, 0, count * sizeof(*values));
	for (struct wire_field field; wire_next(&cursor, &field);)
		if (field.type == WIRE_VARINT && field.number < count)
			values[field.number] = field.value;
	return !cursor.overrun;
}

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
	wire_add_varint(message, number << TYPE_BITS | WIRE_VARINT);
	wire_add_varint(message, value);
}

void wire_add_bytes(struct buffer *message, unsigned number, struct span bytes)
{
	wire_add_varint(message, number << TYPE_BITS | WIRE_BYTES);
	wire_add_varint(message, bytes.len);
	buffer_add(message, bytes);
}

void wire_move(struct buffer *message, unsigned number, struct buffer *inner)
{
	wire_add_bytes(message, number, buffer_span(inner));
	inner->len = 0;
}
