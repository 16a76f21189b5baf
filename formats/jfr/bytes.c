#include "formats/jfr/bytes.h"

#include <endian.h>

#include "common/base/utf8.h"

#define TOP_BITS 0x8080808080808080ULL
#define BLOCK 64

enum { STRING_NULL, STRING_EMPTY, STRING_POOLED, STRING_UTF8, STRING_UTF16, STRING_LATIN1 };

/* A bit for each byte of a block, which is set if the byte has its top bit. */
static uint64_t top_bits(const char *block)
{
	uint64_t bits = 0, word;

#pragma GCC unroll 8
	for (unsigned at = 0; at < BLOCK; at += sizeof(word)) {
		memcpy(&word, block + at, sizeof(word));
		/* The product has all eight in its highest byte. */
		bits |= (le64toh(word) & TOP_BITS) * 0x0002040810204081 >> 56 << at;
	}
	return bits;
}

/* Each byte without its top bit ends a number, so they can be counted a block at a time. Only a
 * number of nine bytes may end otherwise. */
void jfr_skip_numbers(struct cursor *cursor, uint64_t count)
{
	while (count && !cursor->overrun) {
		uint64_t goes_on = cursor->rest.len >= BLOCK ? top_bits(cursor->rest.ptr) :
							       UINT64_MAX;
		uint64_t eight_in_a_row = goes_on;

		for (unsigned shift = 1; shift < 8; shift *= 2)
			eight_in_a_row &= eight_in_a_row >> shift;

		/* Those before the first long number. */
		uint64_t ends = ~goes_on & ((eight_in_a_row & -eight_in_a_row) - 1);
		uint64_t found = (uint64_t)__builtin_popcountll(ends);

		for (; found > count; found--)
			ends ^= 1ULL << (63 - __builtin_clzll(ends));
		if (found)
			cursor->rest = span_from(cursor->rest,
						 BLOCK - (size_t)__builtin_clzll(ends));
		else
			jfr_take_number(cursor);
		count -= found ? found : 1;
	}
}

/* Each unit is a number of its own. */
static void take_utf16(struct cursor *cursor, struct buffer *text)
{
	uint32_t high = 0;

	for (size_t count = jfr_take_count(cursor); count; count--) {
		uint32_t unit = (uint16_t)jfr_take_number(cursor);
		bool is_high = (unit & 0xfc00) == 0xd800, is_low = (unit & 0xfc00) == 0xdc00;

		if (text && is_low && high)
			utf8_add(text, 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff)));
		else if (text && !is_high)
			utf8_add(text, unit);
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
		utf8_add(text, (unsigned char)bytes.ptr[i]);
	return encoding != STRING_POOLED;
}
