/* sample.h - a sample and its frames as perf tells of them, in its text or in perf.data. */
#ifndef FORMATS_PERF_SAMPLE_H
#define FORMATS_PERF_SAMPLE_H

#include "common/base/span.h"

#define SAMPLE_NO_ID INT64_MIN

/* The comms of record's command until it may start, and of the process that cleans up after it. */
#define LAUNCH_NAME "record-launcher"
#define TRACER_CLEANUP_NAME "record-cleanup"

/* What those two do is no part of the target's profile. */
static inline bool is_helper_of_record(struct span comm)
{
	return span_is(comm, LAUNCH_NAME) || span_is(comm, TRACER_CLEANUP_NAME);
}

/* What the sink has worked out from a sample's thread, CPU and event. A reader starts it zeroed,
 * and may leave it as it is for the next sample that has the same. */
struct sample_ids {
	uint32_t root, labels, event;
	bool has_root, has_labels, has_event;
};

/* All as `perf script` prints it. What it leaves out is an empty span, or SAMPLE_NO_ID. */
struct perf_sample {
	struct span comm, event;
	struct span text; /* What follows the event; for a tracepoint, `name=value ...`. */
	const struct field_layout *layout; /* Not NULL for a tracepoint in perf.data, */
	struct span bytes; /* which has these in place of a text. */
	struct span process, cgroup; /* Their names. These two may be left zeroed. */
	int64_t pid, tid;
	uint64_t cpu;
	uint64_t time; /* In whole microseconds. */
	uint32_t nanoseconds; /* Beyond those. Only perf.data tells them. */
	uint64_t period;
	uint64_t position; /* Rises through the run, to tell which event came first. */
	bool has_cpu, has_time, has_period;
	bool has_chain; /* Recorded with -g, even if this chain is empty. */
	bool is_unwound; /* From a copy of the stack. Only perf.data tells. */
	struct sample_ids ids;
};

enum context_switch { SWITCH_IN, SWITCH_OUT, SWITCH_PREEMPTED };

/* What perf leaves out is an empty span. */
struct perf_frame {
	uint64_t address, distance; /* The latter is from the start of the symbol. */
	bool has_distance;
	struct span printed_address; /* Only from text, whose way to write it is kept. */
	struct span symbol;
	struct span module; /* Without the parentheses. Empty for `(inlined)`. */
	struct span source; /* The line that `-F +srcline` adds. */
	bool source_is_place; /* It is only the frame's place, and no part of its name. */
	bool expanded; /* perf has put the calls inlined here before it. */

	/* Only from a recording, and only if the profile wants them. */
	const struct segment *mapping;
	uint64_t linked_address; /* For a caller, one within its call. */
	const struct source_call *call; /* The one that this frame stands for. */
	const struct source_calls *calls; /* All at its address. */
};

/* One function in a symbol, which may hold inlined calls as `caller->callee`. */
struct symbol_part {
	struct span name; /* Without its arguments. */
	bool unknown, of_class; /* The latter may start with the JVM's `L`. */
};

#endif
