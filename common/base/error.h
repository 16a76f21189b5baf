/* error.h - failures travel up to main(), which prints them; warnings go straight to stderr.
 *
 * People merge stderr into their data, where a line that ends in a number reads as a stack.
 * So no message ends in one: put quotes or words after a number, or after the user's text. */
#ifndef COMMON_BASE_ERROR_H
#define COMMON_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

enum { EXIT_USAGE = 2 };

struct error {
	char text[1024];
};

#define ERROR_INIT ((struct error){ "" })

/* Returns false, so that a function can fail with `return error_set(...)`.
 * The arguments may include error->text, to add context to it. */
PRINTF_LIKE(2) bool error_set(struct error *error, const char *format, ...);

void error_print(const struct error *error);

/* Prints "program: text" and a newline on stderr. Control bytes but newline show as '?'. */
PRINTF_LIKE(1) void message(const char *format, ...);

/* A message, then exit 1. For what no caller could recover from. */
PRINTF_LIKE(1) _Noreturn void die(const char *format, ...);

/* If set, die() calls it before its message. */
extern void (*before_dying)(void);

#endif
