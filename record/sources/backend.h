/* backend.h - what record needs to know about a tracer.
 *
 * The built-in sampler runs within record. perf writes the capture itself, and takes commands on
 * stdin. The others read a script there, print "ready" once their probes are in place, record
 * between two SIGURGs that record sends to itself, and then print their totals. */
#ifndef RECORD_SOURCES_BACKEND_H
#define RECORD_SOURCES_BACKEND_H

#include "record/sources/outcome.h"
#include "record/sources/plan.h"

/* A cause and its cure, for when the tracer's complaint holds the symptom. */
struct remedy {
	const char *symptom, *advice;
};

struct backend {
	const char *name;
	enum tracer tracer;
	const char *steering; /* What record does besides running the commands, for --dry-run. */
	const struct profiler *profiler; /* For a runtime's own profiler. */
	bool needs_spaces; /* Leaves the naming of user addresses to us. */
	const struct remedy *remedies; /* Ends in a zeroed one. */

	const char *package; /* Debian's; NULL where there is nothing to install. */
	const char *version_command[4];
	/* Optional: whether that command's answer is of a tracer that works. */
	bool (*accepts)(struct span answer, int status, struct error *error);
	/* Whether, being installed, it can do what is asked on this machine. */
	bool (*can_serve)(const struct record_options *options, struct error *error);
	void (*plan)(struct plan *plan);
	void (*advise)(const struct plan *plan); /* Optional. */
	/* Fills view->profile, which is new, makes the view of it, and reports what was lost. */
	bool (*read)(const struct plan *plan, struct outcome *outcome, struct view *view,
		     struct error *error);
};

/* Whether it is installed and works. Gives its own account of its version. */
bool backend_is_installed(const struct backend *backend, struct buffer *version,
			  struct error *error);

/* Explains a tracer's failure by its log. Returns false. */
bool backend_explain(const struct backend *backend, struct span log, struct error *error);

#endif
