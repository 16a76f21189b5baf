/* reading.h - what one run has learnt over all its input files, and must tell the user. */
#ifndef FORMATS_READING_H
#define FORMATS_READING_H

#include "common/cli/cli.h"
#include "formats/format.h"

#define READING_REASONS 8

/* Lines that were left out for one reason. */
struct skip {
	const char *reason; /* A literal that completes "skipped 3 lines ...". */
	uint64_t count;
	const char *file; /* Where the first one is. */
	uint64_t line;
};

/* Starts zeroed. */
struct reading {
	unsigned threads; /* The limit from --threads. */
	struct skip skips[READING_REASONS];
	enum format guess; /* Of the latest file that looked like anything. */
	uint64_t chunks; /* How many the earlier files had. */
	bool refused; /* A file failed because it is not text, or is in a format of another tool. */
};

#define READING_OPTIONS(reading)                          \
	CLI_UNSIGNED("threads", "N", &(reading)->threads, \
		     "use at most N threads (default: one for each CPU)")

/* The entry for this reason in a list of READING_REASONS, which is a free one on first use. */
struct skip *skip_find(struct skip *skips, const char *reason);

/* For a reader that does not go through chunks.h. Not for several threads at once. */
void reading_skip(struct reading *reading, struct skip skip);

/* Prints one message for each reason. Returns whether there was any. */
bool reading_report(const struct reading *reading);

/* Explains why text held no stack: "no `wanted` found", with the likely cause. */
bool reading_found_nothing(const struct reading *reading, enum format expected, const char *wanted,
			   struct error *error);

#endif
