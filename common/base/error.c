#include "common/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool error_set(struct error *error, const char *format, ...)
{
	struct error formatted;
	va_list args;

	va_start(args, format);
	vsnprintf(formatted.text, sizeof(formatted.text), format, args);
	va_end(args);
	*error = formatted;
	return false;
}

void error_print(const struct error *error)
{
	message("%s", error->text);
}

__attribute__((format(printf, 1, 0))) static void print(const char *format, va_list args)
{
	char text[2048];

	vsnprintf(text, sizeof(text), format, args);
	/* Messages quote the input, which must not be able to drive the terminal. */
	for (char *c = text; *c; c++)
		if (((unsigned char)*c < ' ' && *c != '\n') || *c == 0x7f)
			*c = '?';
	fprintf(stderr, "%s: %s\n", program_invocation_short_name, text);
}

void message(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print(format, args);
	va_end(args);
}

void (*before_dying)(void);

void die(const char *format, ...)
{
	va_list args;

	if (before_dying)
		before_dying();
	va_start(args, format);
	print(format, args);
	va_end(args);
	_Exit(EXIT_FAILURE); /* Other threads may still run, so no exit handlers. */
}
