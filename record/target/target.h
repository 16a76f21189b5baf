/* target.h - the processes to record, and the files that their code comes from. */
#ifndef RECORD_TARGET_TARGET_H
#define RECORD_TARGET_TARGET_H

#include "record/options.h"
#include "record/target/code-file.h"
#include "record/target/launch.h"

/* The executable, then its libraries, roughly in the order in which they offer symbols. */
struct program {
	struct code_file **files;
	size_t count, capacity;
};

struct target {
	bool all;
	struct pids pids; /* Those that were named or launched, then their descendants. */
	size_t named;
	struct launch launch;

	/* For a script, and for the whole machine, the shell stands in: it brings the C library.
	 * A script's interpreter follows it. */
	struct program *programs;
	size_t program_count;
	bool stand_in;
	struct code_files files;
};

/* Checks the pids, or prepares the command. Release the target after a failure too. */
bool target_open(struct target *target, const struct record_options *options, struct error *error);

/* Forgets descendants that have exited since, and says whether there were any. */
bool target_prune(struct target *target);

/* The first object for which the test holds, or NULL. */
const struct code_file *target_find(const struct target *target,
				    bool (*test)(const struct code_file *));

void target_release(struct target *target);

#endif
