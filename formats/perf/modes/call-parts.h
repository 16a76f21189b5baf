/* call-parts.h - what a thread ran and waited for during one call. It starts zeroed. */
#ifndef FORMATS_PERF_MODES_CALL_PARTS_H
#define FORMATS_PERF_MODES_CALL_PARTS_H

#include "formats/perf/modes/ledger.h"
#include "formats/perf/modes/twins.h"

struct call_parts {
	struct intern stacks;
	LIST_OF(struct call_part { uint64_t first_time, ticks, waited; }) by_stack;
	uint64_t ticks, waited; /* Of all. Waits are in microseconds. */
};

/* `sample` is a wait if it has a length, and else a tick of the clock. The path has its root first.
 */
void call_parts_add(struct call_parts *parts, struct path *path, struct sample sample);

/* Puts them on top of the stack at the call's entry, with weights that add up to the call's. The
 * waits are exact, and the rest of its time is shared out among the ticks. */
void call_parts_weigh(const struct call_parts *parts, const struct path *entry, struct sample call,
		      struct twins *cold, const struct ledger *ledger);

/* How many frames from the root on are of the same functions; 0 unless both stacks are whole. */
size_t call_parts_shared(const struct profile *profile, const struct path *entry,
			 const struct path *part);

void call_parts_release(struct call_parts *parts); /* Leaves it zeroed. */

#endif
