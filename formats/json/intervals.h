/* intervals.h - one thread's B, E and X events, and the stacks that they make. They may come in any
 * order, lack their partners, and overlap. An interval lasts from a B to its E, or is an X. */
#ifndef FORMATS_JSON_INTERVALS_H
#define FORMATS_JSON_INTERVALS_H

#include "formats/json/reader.h"

#define INTERVAL_UNFINISHED INT64_MAX

struct interval {
	/* In nanoseconds. Until they are paired, only an X with a duration has an end. */
	int64_t start, end;
	uint32_t name, frame; /* The name is a text of the reader's. */
	uint32_t arrival;
	char phase;
};

typedef LIST_OF(struct interval) interval_list;

/* The events that lacked a partner. */
struct unpaired {
	size_t begins, ends;
};

/* Gives each moment to the intervals that are open in it, and leaves the list of no more use. `tid`
 * is negative if unknown. */
bool intervals_add(struct reader *reader, interval_list *intervals, struct span thread, int64_t tid,
		   struct unpaired *unpaired);

#endif
