/* unit.h - cmocka, with what it needs before it, and the helpers that the unit tests share. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/base/span.h"

static inline void assert_span(struct span actual, const char *expected)
{
	if (!span_is(actual, expected))
		fail_msg("'%.*s' is not '%s'", SPAN_ARG(actual), expected);
}

/* The same numbers on every machine, which rand() does not promise. */
static inline uint32_t random_below(uint64_t *state, uint32_t limit)
{
	*state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
	return (uint32_t)(*state >> 33) % limit;
}

#endif
