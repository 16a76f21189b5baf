/* session.h - runs a plan's tracer from start to end, and holds what it yields.
 * However that ends, even by SIGKILL, no tracer, probe or temporary file stays. */
#ifndef RECORD_SESSION_SESSION_H
#define RECORD_SESSION_SESSION_H

#include "record/sources/plan.h"
#include "record/target/tasks/sleepers.h"
#include "record/target/tasks/spaces.h"

struct session {
	int capture; /* A file in the tracer's own format. */
	struct buffer printed, log; /* A script's output; the tracer's stderr. */
	bool failed_to_start; /* The tracer gave up before it was ready. */
	uint64_t start, end; /* Nanoseconds on CLOCK_MONOTONIC. */
	struct spaces spaces;
	struct sleepers sleepers;
	struct buffer loss; /* How much was lost, in words; empty if nothing. */
	struct report naming; /* The readers' remarks on missing names. */
	const char *silence; /* Why there is no sample, where the back end knows; else NULL. */

	/* A failure that still leaves stacks worth having; empty if none. */
	struct error mishap;
};

/* Release the recording after a failure too. */
bool session_run(struct session *session, const struct plan *plan, struct error *error);

/* Fills the capture, which a scripted tracer leaves empty. */
bool session_save(struct session *session, struct span text, struct error *error);

/* Prints what a reader has to tell, but for the loss and the missing names: the session keeps
 * those, as record knows better cures. */
void session_tell(struct session *session, struct report *report);

/* Reads the capture into a new profile, and tells of it. */
bool session_load(struct session *session, const struct read_options *options,
		  struct profile *profile, struct error *error);

void session_release(struct session *session);

#endif
