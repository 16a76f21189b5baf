/* history.h - what a recording tells of one Java thread, and the two waits that follow from that:
 * the one that it was in at the first dump, and the one at the last. Times are in nanoseconds since
 * 1970, and may be added in any order. A zeroed history is empty. */
#ifndef RECORD_SOURCES_RUNTIMES_JAVA_HISTORY_H
#define RECORD_SOURCES_RUNTIMES_JAVA_HISTORY_H

#include "common/model/path.h"
#include "common/model/shaping/time-range.h"
#include "record/sources/runtimes/java/glimpses.h"

struct history {
	struct glimpse first, last; /* Of those in which it may wait; with no stack if none. */

	/* Private. */
	struct time_extent events;
	LIST_OF(struct native_call) calls;
	uint64_t waits, transfers; /* The sums of those that the recorder timed. */
	struct cpu_reading {
		uint64_t time, cpu_time;
	} earliest, latest;
};

/* The stack of one that may wait must outlive the history. */
void history_add_glimpse(struct history *history, struct glimpse glimpse);
void history_add_native_sample(struct history *history, const struct path *stack, uint64_t time);
void history_add_event(struct history *history, struct span type, struct period when);
void history_release(struct history *history);

struct open_waits {
	uint64_t opening, closing; /* From the first glimpse on, and up to the last. */
	bool is_guessed; /* Nothing tells when the one ended and the other began. */
};

struct open_waits history_open_waits(const struct history *history, const struct profile *profile);

#endif
