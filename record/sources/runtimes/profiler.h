/* profiler.h - runs a language's own profiler. A process of ours steers it, and answers record as
 * perf would (backend.h). That process outlives a record that is killed, and so can clean up. */
#ifndef RECORD_SOURCES_RUNTIMES_PROFILER_H
#define RECORD_SOURCES_RUNTIMES_PROFILER_H

#include "common/io/process.h"
#include "record/sources/backend.h"

/* `begin`, `look` and `end` run in that process, whose stdout is the capture. */
struct profiler {
	/* Before a command is let go. Whatever it returns, `end` follows. */
	bool (*begin)(const struct plan *plan, struct error *error);
	void (*look)(const struct plan *plan);
	int look_ms; /* The time between two calls of `look`. */
	/* Fills the capture. `abandoned` says that record was killed, so a command still runs. */
	bool (*end)(const struct plan *plan, bool abandoned, struct error *error);
	/* For --dry-run: the commands that would fill a file of this name. */
	void (*show)(const struct plan *plan, const char *capture, struct buffer *out);
	const char *silence; /* Why a recording may be empty, and what to try. */
};

/* Samples a second. The usual rate is low, as each sample stops the target for a moment. */
static inline unsigned profiler_frequency(const struct record_options *options)
{
	return options->frequency_given ? options->frequency : 100;
}

bool profiler_start(pid_t *pid, const struct plan *plan, struct process_setup setup,
		    struct error *error);

/* In the profiler's process: a line that profiler_load() is to tell the user. */
PRINTF_LIKE(1) void profiler_remark(const char *format, ...);

/* Reads a profiler's capture, with each weight divided by `divisor`. */
bool profiler_load(const struct plan *plan, struct outcome *outcome, weight_t divisor,
		   struct view *view, struct error *error);

/* The same for a capture that is known to have nothing of the mode. */
bool profiler_load_nothing(const struct plan *plan, struct outcome *outcome, struct view *view,
			   struct error *error);

#endif
