/* outcome.h - what a recording yields, for its back end to read. */
#ifndef RECORD_SOURCES_OUTCOME_H
#define RECORD_SOURCES_OUTCOME_H

#include "common/tables/durations.h"
#include "formats/load.h"
#include "record/target/tasks/sleepers.h"
#include "record/target/tasks/spaces.h"

struct coverage {
	uint64_t charged, covered; /* Nanoseconds on CPU, by the kernel and by the samples. */
	uint64_t throttles, exits; /* Times that the kernel paused the clock; threads that ended. */
};

/* What the built-in sampler tells besides its stacks. */
struct sampled {
	struct report report;
	struct durations durations;
	struct coverage coverage;
	bool gap_was_told;
};

struct outcome {
	int capture; /* A file in the tracer's own format, or -1. */
	struct sampled sampled;
	struct view native; /* The stacks of the plan `beside`, if any, in their own profile. */
	struct buffer printed, log; /* A script's output; the tracer's stderr. */
	bool failed_to_start; /* The tracer gave up before it was ready. */
	uint64_t start, end; /* Nanoseconds on CLOCK_MONOTONIC. */
	struct spaces spaces;
	struct sleepers sleepers;
	struct buffer loss; /* How much was lost, in words; empty if nothing. */
	struct report name_remarks; /* The readers' remarks on missing names. */
	const char *silence; /* Why there is no sample, where the back end knows; else NULL. */

	/* A failure that still leaves stacks worth having; empty if none. */
	struct error mishap;
};

/* Fills the capture, which a scripted tracer leaves empty. */
bool outcome_save(struct outcome *outcome, struct span text, struct error *error);

/* Prints what a reader has to tell, but for the loss and the missing names: the outcome keeps
 * those, as record knows better cures. */
void outcome_tell(struct outcome *outcome, struct report *report);

/* Reads the capture into view->profile, makes the view, and tells of it. */
bool outcome_load(struct outcome *outcome, const struct read_options *options, struct view *view,
		  struct error *error);

void outcome_release(struct outcome *outcome);

#endif
