/* plan.h - everything that a recording will run, decided before any of it runs. */
#ifndef RECORD_SOURCES_PLAN_H
#define RECORD_SOURCES_PLAN_H

#include "formats/load.h"
#include "record/system/command.h"
#include "record/target/probe-points.h"

struct plan {
	const struct record_options *options;
	const struct backend *backend;
	struct target *target;
	const struct probe_points *points;
	/* ", or use --backend NAME" if that one could serve the same command; else "". */
	const char *(*or_use)(const struct plan *plan, enum tracer other);

	/* The back end fills these in. */
	enum call_graph call_graph;
	bool needs_tracefs;
	bool has_priority; /* The tracer runs before the target whenever it has work. */
	bool needs_companion; /* Its last word lists pids, and must get one that outlives it. */
	struct command_line uprobes; /* As uprobes.h describes them. */
	struct command_line tracer;
	struct buffer script; /* The tracer's stdin; empty for perf. */
	struct read_options reading; /* For the capture. */
	const char *ignored; /* A pattern for the stacks that must not count, or NULL. */
	const char *renamed; /* A rule as --rename takes it, or NULL. */
};

/* What the weights count. */
const char *plan_unit(const struct plan *plan);

/* Adds a path to the file that needs no quoting in any tracer's language. */
void plan_add_path(struct buffer *out, const struct code_file *file);

void plan_release(struct plan *plan);

#endif
