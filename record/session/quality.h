/* quality.h - how good a recording is: what it weighs, and how many of its frames lack a name. */
#ifndef RECORD_SESSION_QUALITY_H
#define RECORD_SESSION_QUALITY_H

#include "record/sources/plan.h"

/* Shares count each frame by the weight of its stack. */
struct quality {
	double weight;
	double truncated, rootless; /* Shares of stacks rooted in [truncated], and in [unknown]. */
	double unnamed; /* The share of frames without a name. The next shares are parts of it. */
	double in_jit, nowhere; /* In a JIT's code; in no mapping. */
	double in_worst_file;
	struct span worst_file; /* It has the most unnamed frames. The text is the profile's. */
};

struct quality quality_measure(const struct view *view);

/* Names the causes of missing samples and of many unnamed frames, each once, with its cure.
 * `name_remarks` are the readers'. */
void quality_explain(const struct quality *quality, const struct plan *plan,
		     const struct view *view, const struct report *name_remarks);

#endif
