/* buffer.h - bytes that grow at the end. A zeroed buffer is empty; `len = 0` reuses one.
 * Adding may move the bytes, so never add a buffer's own span to it. */
#ifndef COMMON_BASE_BUFFER_H
#define COMMON_BASE_BUFFER_H

#include "common/base/alloc.h"
#include "common/base/error.h"
#include "common/base/span.h"

struct buffer {
	char *ptr;
	size_t len, capacity;
};

/* Returns the end, with room there for `extra` bytes and a NUL. The caller advances len. */
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
	if (!buffer->ptr || extra >= buffer->capacity - buffer->len)
		buffer->ptr = alloc_grow(buffer->ptr, &buffer->capacity, buffer->len + extra + 1,
					 1);
	return buffer->ptr + buffer->len;
}

static inline void buffer_add(struct buffer *buffer, struct span text)
{
	memcpy(buffer_reserve(buffer, text.len), text.ptr, text.len);
	buffer->len += text.len;
}

static inline void buffer_set(struct buffer *buffer, struct span text)
{
	buffer->len = 0;
	buffer_add(buffer, text);
}

static inline void buffer_add_byte(struct buffer *buffer, char byte)
{
	*buffer_reserve(buffer, 1) = byte;
	buffer->len++;
}

static inline void buffer_add_string(struct buffer *buffer, const char *string)
{
	buffer_add(buffer, span_of(string));
}

static inline struct span buffer_span(const struct buffer *buffer)
{
	return buffer->ptr ? (struct span){ buffer->ptr, buffer->len } : SPAN("");
}

/* The contents with a NUL after them, valid until the buffer changes. */
static inline const char *buffer_string(struct buffer *buffer)
{
	*buffer_reserve(buffer, 0) = '\0';
	return buffer->ptr;
}

/* Adds text with every `from` turned into `to`. */
void buffer_add_replacing(struct buffer *buffer, struct span text, char from, char to);

PRINTF_LIKE(2) void buffer_printf(struct buffer *buffer, const char *format, ...);

void buffer_release(struct buffer *buffer);

#endif
