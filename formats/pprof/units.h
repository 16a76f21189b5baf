/* units.h - between pprof's sample types and our metrics.
 *
 * pprof's values are whole. Fractions of a count are written as so many parts, in a unit such as
 * `count/1000`. */
#ifndef FORMATS_PPROF_UNITS_H
#define FORMATS_PPROF_UNITS_H

#include "common/model/weight.h"

#define PPROF_MOST_PARTS 1000000000

struct pprof_measure {
	const char *ours, *theirs;
	const char *type; /* A name for the sample type, where the metric has none. */
	uint64_t nanoseconds; /* 0 for what is not a time. */
};

/* By either name. Returns NULL for a unit that counts things. */
const struct pprof_measure *pprof_measure_of(struct span unit);

/* Our unit for a sample type. *step becomes the weight of a value of 1. */
struct span pprof_unit_of(struct span type, struct span unit, weight_t *step);

#endif
