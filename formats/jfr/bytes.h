/* bytes.h - how JFR encodes numbers and strings. Malformed bytes count as an overrun. */
#ifndef FORMATS_JFR_BYTES_H
#define FORMATS_JFR_BYTES_H

#include "common/base/buffer.h"
#include "common/io/cursor.h"

static inline void jfr_give_up(struct cursor *cursor)
{
	*cursor = (struct cursor){ SPAN(""), true };
}

/* Seven bits to a byte, the lowest first. A ninth byte has all eight. */
static inline uint64_t jfr_take_number(struct cursor *cursor)
{
	const unsigned char *bytes = (const unsigned char *)cursor->rest.ptr;
	uint64_t value = 0;

	for (size_t i = 0; i < cursor->rest.len; i++) {
		value |= (uint64_t)(i == 8 ? bytes[i] : bytes[i] & 0x7f) << 7 * i;
		if (bytes[i] < 0x80 || i == 8) {
			cursor->rest = span_from(cursor->rest, i + 1);
			return value;
		}
	}
	jfr_give_up(cursor);
	return 0;
}

void jfr_skip_numbers(struct cursor *cursor, uint64_t count);

static inline unsigned char jfr_take_byte(struct cursor *cursor)
{
	unsigned char byte;

	take_into(cursor, &byte, 1);
	return byte;
}

/* How many items follow. Each takes a byte at least, which bounds the loop over them. */
static inline size_t jfr_take_count(struct cursor *cursor)
{
	uint64_t count = jfr_take_number(cursor);

	if (count <= cursor->rest.len)
		return (size_t)count;
	jfr_give_up(cursor);
	return 0;
}

/* Adds a string to `text` as UTF-8, or with NULL only passes it. Returns false for one that is in
 * the pool of strings instead, and sets *key. */
bool jfr_take_string(struct cursor *cursor, struct buffer *text, uint64_t *key);

#endif
