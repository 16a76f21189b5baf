/* maps.h - what the keys and values of our scripts' maps mean.
 *
 * Their keys are [pid, start of the address space, extra, kstack, ustack, comm], where probes in
 * user code have no kstack. `extra` says for @offcpu whether the thread was preempted, and is the
 * return address for @calls. A map NAME_since has a tid as well, and the start of an open interval.
 */
#ifndef RECORD_SOURCES_BPFTRACE_MAPS_H
#define RECORD_SOURCES_BPFTRACE_MAPS_H

#include "common/tables/durations.h"
#include "record/target/tasks/stack-builder.h"

struct maps_summary {
	uint64_t unattributed; /* What @total has more than the stacks. */
	bool collided; /* A stack that cannot have been empty was. */
};

/* Adds their stacks, in the mode's unit. */
struct maps_summary bpftrace_maps_read(struct span printed, struct stack_builder *builder);

/* Those of --mode latency. */
void bpftrace_maps_read_durations(struct span printed, struct durations *durations);

#endif
