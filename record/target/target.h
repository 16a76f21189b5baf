/* target.h - the processes to record, and the files that their code comes from. */
#ifndef RECORD_TARGET_TARGET_H
#define RECORD_TARGET_TARGET_H

#include "record/request/request.h"
#include "record/target/code-file.h"
#include "record/target/launch.h"

/* The executable, then its libraries, roughly in the order in which they offer symbols. */
struct program {
	struct code_file **files;
	size_t count, capacity;
};

struct target {
	bool all, is_command, is_dry_run;
	char *cgroup; /* Its folder, or NULL. */
	uint64_t cgroup_id; /* A restarted service has another, under the same name. */
	struct pids pids; /* Those that were named or launched, then their descendants. */
	size_t named;
	struct launch launch;

	/* For a script, and for the whole machine, the shell stands in: it brings the C library.
	 * A script's interpreter follows it. */
	struct program *programs;
	size_t program_count;
	bool stand_in;
	struct code_files files;

	/* runtime_prepare() sets these. */
	enum runtime runtime;
	struct command_line environment; /* NAME=VALUE, added to the command's own. */
	struct command_line command; /* With arguments of ours; empty if it runs as given. */
	bool cure_was_given; /* For a runtime whose functions cannot be named. */
};

/* Checks the pids or the command, and finds their files. Release the target after a failure too. */
bool target_open(struct target *target, const struct record_options *options, struct error *error);

/* Then starts a command, which waits to be let go. Does nothing for another target. */
bool target_launch(struct target *target, const struct record_options *options,
		   struct error *error);

/* The processes that belong to it now. Release the list. */
struct pids target_processes(const struct target *target);

/* Forgets descendants that have exited since, and says whether there were any. */
bool target_prune(struct target *target);

/* The first file for which the test holds, or NULL. */
const struct code_file *target_find(const struct target *target,
				    bool (*test)(const struct code_file *));

/* Whether it compiles code as it runs, going by its files or by --runtime. */
bool target_has_jit(const struct target *target);

void target_release(struct target *target);

#endif
