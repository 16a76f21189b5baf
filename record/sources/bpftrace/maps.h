/* maps.h - reads the maps that our scripts print.
 *
 * Their keys are [pid, start of the address space, extra, kstack, ustack, comm], where probes in
 * user code have no kstack. `extra` says for @offcpu whether the thread was preempted, and is the
 * return address for @calls. A map NAME_since has a tid as well, and the start of an open interval.
 */
#ifndef RECORD_SOURCES_BPFTRACE_MAPS_H
#define RECORD_SOURCES_BPFTRACE_MAPS_H

#include "record/target/tasks/stack-builder.h"

struct maps_summary {
	uint64_t unattributed; /* What @total has more than the stacks. */
	bool collided; /* A stack that cannot have been empty was. */
};

/* The number on the line that starts with the label, such as "@total: "; or 0. */
uint64_t bpftrace_maps_scalar(struct span printed, const char *label);

/* Adds their stacks, in the mode's unit. */
struct maps_summary bpftrace_maps_read(struct span printed, struct stack_builder *builder);

#endif
