/* bpftrace-maps.h - turns the maps that our scripts print into one that stands by itself.
 *
 * Their keys are [pid, start of the address space, extra, kstack, ustack, comm], where probes in
 * user code have no kstack. `extra` says for @offcpu whether the thread was preempted, and is the
 * return address for @calls. A map NAME_since has a tid as well, and the start of an open interval.
 *
 * The result is @[comm, stack], with names for addresses, in the mode's unit. */
#ifndef RECORD_BACKENDS_BPFTRACE_MAPS_H
#define RECORD_BACKENDS_BPFTRACE_MAPS_H

#include "record/session.h"

struct maps_summary {
	uint64_t unattributed; /* What @total has more than the stacks. */
	bool collided; /* A stack that cannot have been empty was. */
};

void bpftrace_maps_rewrite(struct session *session, const struct record_options *options,
			   struct buffer *out, struct maps_summary *summary);

#endif
