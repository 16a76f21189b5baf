/* quality.h - how good a recording is: what it weighs, and how many of its frames lack a name. */
#ifndef RECORD_SESSION_QUALITY_H
#define RECORD_SESSION_QUALITY_H

#include "record/sources/plan.h"

/* Shares count each frame by the weight of its stack. */
struct quality {
	double weight;
	double truncated,
		rootless; /* The shares of stacks whose roots are [truncated] and [unknown]. */
	double unnamed; /* The share of all frames without a name, */
	double in_jit, nowhere; /* of those in a JIT's code, and of those in no mapping. */
	struct span worst_file; /* The one with the most unnamed frames, within the profile, */
	double in_worst_file; /* and their share. */
};

struct quality quality_measure(const struct view *view);

/* Names the causes of missing samples and of many unnamed frames, each once, with its cure.
 * `name_remarks` are the readers'. */
void quality_explain(const struct quality *quality, const struct plan *plan,
		     const struct view *view, const struct report *name_remarks);

#endif
