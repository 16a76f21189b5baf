/* plan.h - everything that a recording will run, decided before any of it runs. */
#ifndef RECORD_SOURCES_PLAN_H
#define RECORD_SOURCES_PLAN_H

#include <stdatomic.h>

#include "formats/load.h"
#include "formats/perf/data/file/live.h"
#include "record/system/command.h"
#include "record/target/probe-points.h"

/* An event of the kernel's. */
struct wanted_event {
	char *name; /* As perf spells it. It may be a list, or hold wildcards. */
	unsigned frequency; /* Samples a second; 0 takes every occurrence. */
	bool without_stack, without_user_stack;
	bool of_machine; /* It is wanted of every task, not just the target's. */
	bool with_switches; /* Also tell each time that a thread leaves its CPU or comes back. */
	char filter[32]; /* For a tracepoint; may be empty. */
};

struct plan {
	const struct record_options *options;
	const struct backend *backend;
	struct target *target;
	const struct probe_points *points;
	/* ", or use --backend NAME" if that one could serve the same command; else "". */
	const char *(*or_use)(const struct plan *plan, enum tracer other);

	/* The back end fills these in. */
	enum call_graph call_graph;
	unsigned stack_bytes; /* How much of the stack a sample copies; 0 unless by DWARF. */
	bool copies_stack_top; /* Beside frame pointers, for a frameless leaf's caller. */
	LIST_OF(struct wanted_event) events;
	bool needs_tracefs;
	bool has_priority; /* The tracer runs before the target whenever it has work. */
	bool needs_companion; /* The tracer's list of pids needs one that outlives it. */
	struct command_line uprobes; /* As uprobes.h describes them. */
	struct command_line tracer;
	struct buffer script; /* The tracer's stdin; empty for perf. */
	struct read_options reading; /* For the capture. */
	const char *ignored; /* A pattern for the stacks that must not count, or NULL. */
	const char *renamed; /* A rule as --rename takes it, or NULL. */

	/* A back end that sets these has the built-in sampler record the target by them as well,
	 * with the plan `beside`, and finds those samples in its outcome. They are the plan's to
	 * free. */
	struct record_options *native_options;
	struct plan *beside;

	struct cutter *cutter; /* For the built-in sampler, or NULL. */
	atomic_bool is_abandoned; /* Any thread may set this, to end the recording. */
};

/* The result lasts until the next is added. */
struct wanted_event *plan_add_event(struct plan *plan, const char *name);

/* What the weights count. */
const char *plan_unit(const struct plan *plan);

/* Adds a path to the file that needs no quoting in any tracer's language. */
void plan_add_path(struct buffer *out, const struct code_file *file);

void plan_release(struct plan *plan);

#endif
