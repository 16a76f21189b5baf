/* intervals.h - one thread's B, E and X events, and the stacks that they make. An interval is the
 * time from a B to its E, or that of an X. They may come in any order, lack their partners, and
 * overlap.
 */
#ifndef FORMATS_JSON_INTERVALS_H
#define FORMATS_JSON_INTERVALS_H

#include "formats/json/list.h"
#include "formats/json/reader.h"

#define INTERVAL_UNFINISHED INT64_MAX

struct interval {
	int64_t start,
		end; /* In nanoseconds. INTERVAL_UNFINISHED is the end of all but a whole X. */
	uint32_t name, frame; /* The name is a text of the reader's. */
	uint32_t arrival;
	char phase;
};

typedef LIST_OF(struct interval) interval_list;

/* The events that lacked a partner. */
struct unpaired {
	size_t begins, ends;
};

/* Gives each moment to the intervals that are open in it, and spoils the list. `tid` is negative if
 * unknown. */
bool intervals_add(struct reader *reader, interval_list *intervals, struct span thread, int64_t tid,
		   struct unpaired *unpaired);

#endif
