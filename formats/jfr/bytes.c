#include "formats/jfr/bytes.h"

#include <endian.h>

#define EACH_BYTE 0x0101010101010101ULL

enum { STRING_NULL, STRING_EMPTY, STRING_POOLED, STRING_UTF8, STRING_UTF16, STRING_LATIN1 };

/* Eight bytes at a time: each without its top bit ends a number. With none, a ninth does. */
void jfr_skip_numbers(struct cursor *cursor, uint64_t count)
{
	struct span rest = cursor->rest;

	while (count >= 8 && rest.len > 8) {
		uint64_t word;

		memcpy(&word, rest.ptr, sizeof(word));

		uint64_t ends = ~le64toh(word) >> 7 & EACH_BYTE;

		count -= ends ? ends * EACH_BYTE >> 56 : 1;
		rest = span_from(rest, ends ? 8 - (size_t)__builtin_clzll(ends) / 8 : 9);
	}
	cursor->rest = rest;
	for (; count && !cursor->overrun; count--)
		jfr_take_number(cursor);
}

static void add_character(struct buffer *text, uint32_t code)
{
	static const unsigned char leads[] = { 0, 0xc0, 0xe0, 0xf0 };
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	buffer_add_byte(text, (char)(leads[more] | code >> 6 * more));
	while (more--)
		buffer_add_byte(text, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

/* Each unit is a number of its own. */
static void take_utf16(struct cursor *cursor, struct buffer *text)
{
	uint32_t high = 0;

	for (size_t count = jfr_take_count(cursor); count; count--) {
		uint32_t unit = (uint16_t)jfr_take_number(cursor);
		bool is_high = (unit & 0xfc00) == 0xd800, is_low = (unit & 0xfc00) == 0xdc00;

		if (text && is_low && high)
			add_character(text, 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff)));
		else if (text && !is_high)
			add_character(text, unit);
		high = is_high ? unit : 0;
	}
}

bool jfr_take_string(struct cursor *cursor, struct buffer *text, uint64_t *key)
{
	unsigned char encoding = jfr_take_byte(cursor);
	struct span bytes = SPAN("");

	if (encoding == STRING_POOLED)
		*key = jfr_take_number(cursor);
	else if (encoding == STRING_UTF16)
		take_utf16(cursor, text);
	else if (encoding == STRING_UTF8 || encoding == STRING_LATIN1)
		bytes = take_bytes(cursor, jfr_take_number(cursor));
	else if (encoding > STRING_LATIN1)
		jfr_give_up(cursor);
	if (text && encoding == STRING_UTF8)
		buffer_add(text, bytes);
	for (size_t i = 0; text && encoding == STRING_LATIN1 && i < bytes.len; i++)
		add_character(text, (unsigned char)bytes.ptr[i]);
	return encoding != STRING_POOLED;
}
