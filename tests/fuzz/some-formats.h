/* some-formats.h - fuzzes collapse-generic with the inputs that it takes for certain formats. */
#ifndef TESTS_FUZZ_SOME_FORMATS_H
#define TESTS_FUZZ_SOME_FORMATS_H

#include "tests/fuzz/command.h"

#include "collapse-generic/main.c" /* NOLINT(bugprone-suspicious-include) */

/* Both lists end in NULL. */
static inline int fuzz_formats(const uint8_t *data, size_t size, const struct format *const *wanted,
			       const char *const *options)
{
	size_t choices = 1;

	while (options[choices])
		choices++;
	for (; *wanted; wanted++)
		if ((*wanted)->probe((struct span){ (const char *)data, size }) != FIT_NONE)
			return fuzz_command(data, size, options, choices);
	return 0;
}

#endif
