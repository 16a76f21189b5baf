/* verdict.h - what has changed beyond the noise, and whether that is past a limit.
 * Every figure is a share of the mean whole before. docs/comparing.md gives the method. */
#ifndef DIFFFOLDED_VERDICT_VERDICT_H
#define DIFFFOLDED_VERDICT_VERDICT_H

#include "common/model/path.h"
#include "difffolded/verdict/runs.h"

/* Where the noise is taken from. With none, no change is sure. */
enum basis { BASIS_NONE, BASIS_SAMPLING, BASIS_RUNS };

struct change {
	double before, after;
	double margin; /* The interval is the difference, give or take this. */
	bool sure;
	bool fails; /* All of the interval lies above the limit. */
};

struct finding {
	struct span function;
	bool with_callees;
	struct span cause; /* A caller, listed earlier, whose change this is part of; or empty. */
	struct change change;
	struct path path; /* From a root to the function. */
	double path_part; /* How much of the change came by that path. */
};

struct verdict {
	double limit; /* Set it first. INFINITY for none. */

	const struct runs *runs;
	enum basis basis;
	double whole_before; /* The mean weight of a run. */
	struct change whole;
	struct finding *findings; /* What fails comes first, and then what explains the most. */
	size_t count;
	bool fails;
	double missed; /* The largest growth, beyond those listed, that the noise could hide. */
	bool undecided; /* Nothing fails, but the noise is unknown or could hide too much. */
};

/* Takes shaped runs that were read for a verdict, and which must outlive it. */
bool verdict_reach(struct verdict *verdict, const struct runs *runs, struct error *error);
void verdict_release(struct verdict *verdict);

static inline double change_size(struct change change)
{
	return change.after - change.before;
}

#endif
