/* cursor.h - takes binary fields off the front of some bytes, never reading past their end.
 * What is not there reads as zero or empty and sets `overrun`, so one check at the end will do. */
#ifndef COMMON_IO_CURSOR_H
#define COMMON_IO_CURSOR_H

#include "common/base/span.h"

struct cursor {
	struct span rest;
	bool overrun;
};

static inline struct cursor cursor_over(struct span bytes)
{
	return (struct cursor){ bytes, false };
}

static inline struct span take_array(struct cursor *cursor, uint64_t count, size_t size)
{
	struct span bytes = cursor->rest;

	if (__builtin_mul_overflow(count, size, &bytes.len) || bytes.len > cursor->rest.len) {
		*cursor = (struct cursor){ SPAN(""), true };
		return SPAN("");
	}
	cursor->rest = span_from(cursor->rest, bytes.len);
	return bytes;
}

static inline struct span take_bytes(struct cursor *cursor, uint64_t count)
{
	return take_array(cursor, count, 1);
}

/* Fills a number or a struct. */
static inline void take_into(struct cursor *cursor, void *value, size_t size)
{
	struct span bytes = take_bytes(cursor, size);

	if (bytes.len == size)
		memcpy(value, bytes.ptr, size);
	else
		memset(value, 0, size);
}

static inline uint32_t take_u32(struct cursor *cursor)
{
	uint32_t value;

	take_into(cursor, &value, sizeof(value));
	return value;
}

static inline uint64_t take_u64(struct cursor *cursor)
{
	uint64_t value;

	take_into(cursor, &value, sizeof(value));
	return value;
}

#define VARINT_SIZE_MAX 10

/* Seven bits to a byte, the lowest first. */
static inline uint64_t take_varint(struct cursor *cursor)
{
	const unsigned char *bytes = (const unsigned char *)cursor->rest.ptr;
	uint64_t value = 0;

	for (size_t i = 0; i < cursor->rest.len; i++) {
		value |= (uint64_t)(bytes[i] & 0x7f) << 7 * i;
		if (bytes[i] < 0x80 || i + 1 == VARINT_SIZE_MAX) {
			cursor->rest = span_from(cursor->rest, i + 1);
			return value;
		}
	}
	*cursor = (struct cursor){ SPAN(""), true };
	return 0;
}

/* For a field that only some records have. */
static inline uint64_t take_u64_if(struct cursor *cursor, bool present)
{
	return present ? take_u64(cursor) : 0;
}

/* The text before the NULs that pad it. */
static inline struct span unpadded(struct span bytes)
{
	return span_before(bytes, span_find(bytes, '\0'));
}

/* A string in the file's header: its padded length, then its bytes. */
static inline struct span take_string(struct cursor *cursor)
{
	return unpadded(take_bytes(cursor, take_u32(cursor)));
}

#endif
