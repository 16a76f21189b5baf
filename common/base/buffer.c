#include "common/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void buffer_add_replacing(struct buffer *buffer, struct span text, char from, char to)
{
	char *copy = memcpy(buffer_reserve(buffer, text.len), text.ptr, text.len);
	char *end = copy + text.len;

	while ((copy = memchr(copy, from, (size_t)(end - copy))))
		*copy++ = to;
	buffer->len += text.len;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	int len = vasprintf(&text, format, args);
	va_end(args);
	if (len < 0)
		alloc_failed();
	buffer_add(buffer, (struct span){ text, (size_t)len });
	free(text);
}

void buffer_release(struct buffer *buffer)
{
	free(buffer->ptr);
	*buffer = (struct buffer){ 0 };
}
