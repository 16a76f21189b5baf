/* unit.h - what a weight counts. Times convert into each other, and so do sizes. */
#ifndef COMMON_MODEL_UNIT_H
#define COMMON_MODEL_UNIT_H

#include "common/model/weight.h"

enum dimension { UNIT_UNKNOWN, UNIT_COUNT, UNIT_TIME, UNIT_BYTES };

/* A zeroed one is not known. */
struct unit {
	const char *name; /* "ns", "bytes", or for a count what is counted: "samples", "cycles". */
	const char *word; /* The same in full: "nanoseconds". */
	enum dimension dimension;
	uint64_t size; /* In nanoseconds or bytes. 1 for a count. */
};

/* Knows times and sizes by their symbols, and by their words with or without the s. Any other name
 * is that of a count, and must outlive the result. NULL or "" gives the unknown unit. */
struct unit unit_named(const char *name);

/* Whether it is a time or a size. */
static inline bool unit_is_measure(struct unit unit)
{
	return unit.dimension >= UNIT_TIME;
}

static inline bool unit_is(struct unit unit, const char *name)
{
	return unit.name && strcmp(unit.name, name) == 0;
}

/* Whether weights in the two can be added up. False if either is not known. */
static inline bool units_convert(struct unit a, struct unit b)
{
	return unit_is_measure(a) ? a.dimension == b.dimension : a.name && unit_is(b, a.name);
}

/* Between units that convert, or that are both unknown. Too large a result is WEIGHT_MAX + 1. */
weight_t unit_convert(weight_t weight, struct unit from, struct unit to);

#endif
