/* counters.h - the open events. Each has a counter for each CPU, and for each thread that
 * was there at the start; threads and children that come later inherit theirs. All the counters of
 * one CPU write to one ring. */
#ifndef RECORD_SOURCES_BUILTIN_COUNTERS_H
#define RECORD_SOURCES_BUILTIN_COUNTERS_H

#include <sys/resource.h>

#include "record/sources/builtin/event-table.h"
#include "record/system/ring.h"

/* Starts zeroed. */
struct counters {
	LIST_OF(struct cpu_ring {
		int cpu;
		int fd; /* Readable when the ring is filling up. */
		struct ring ring;
	}) rings;
	LIST_OF(struct open_counter {
		int fd;
		size_t event;
		bool awaits_exec;
		int awaited_ring; /* If not -1, it is turned on by giving it this ring. */
	}) open;
	bool may_overlap; /* A thread may have both inherited counters and its own. */

	/* Private. */
	struct rlimit descriptors;
};

/* They start turned off. The table gets their ids. Close them after a failure too. */
bool counters_open(struct counters *counters, struct event_table *table, const struct plan *plan,
		   struct error *error);

/* A command's counters are not turned on by this, but by its exec. */
void counters_switch(const struct counters *counters, bool on);

/* What one event has counted, and how many of its records the rings had no room for. Kernels before
 * 6.0 do not tell the second. */
struct event_total {
	uint64_t count, lost;
};

struct event_total counters_read(const struct counters *counters, size_t event);

void counters_close(struct counters *counters);

#endif
