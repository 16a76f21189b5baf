/* steward.h - a process that runs a language's own profiler, and stands to record as perf does
 * (backend.h). It outlives a record that is killed, and so can always clean up. */
#ifndef RECORD_SOURCES_RUNTIMES_STEWARD_H
#define RECORD_SOURCES_RUNTIMES_STEWARD_H

#include "common/io/process.h"
#include "record/sources/plan.h"

/* All but `show` run in the steward, whose stdout is the capture. */
struct steward {
	/* Before a command is let go. Whatever it returns, `end` follows. */
	bool (*begin)(const struct plan *plan, struct error *error);
	void (*look)(const struct plan *plan); /* Optional: called many times a second. */
	/* Fills the capture. `abandoned` says that record is gone, and has ended no command. */
	bool (*end)(const struct plan *plan, bool abandoned, struct error *error);
	/* For --dry-run: the commands that would fill a file of this name. */
	void (*show)(const struct plan *plan, const char *capture, struct buffer *out);
	const char *silence; /* Why a recording may be empty, and what to try. */
};

bool steward_start(pid_t *pid, const struct plan *plan, struct process_setup setup,
		   struct error *error);

/* Reads a steward's capture, with each weight divided by `divisor`. */
struct outcome;
bool steward_load(const struct plan *plan, struct outcome *outcome, weight_t divisor,
		  struct profile *profile, struct error *error);

#endif
