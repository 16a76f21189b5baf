/* runs.h - the runs before and after a change, read into one differential view but kept apart.
 * Each stack's metric has the number of its run, and its weight is in its side's column. */
#ifndef DIFFFOLDED_VERDICT_RUNS_H
#define DIFFFOLDED_VERDICT_RUNS_H

#include "difffolded/verdict/odd-runs.h"
#include "difffolded/verdict/sampling.h"
#include "formats/load.h"

struct runs {
	bool of_shares; /* Set it first, and zero the rest. Each run is scaled to the same total. */

	struct profile *profile;
	struct view view;
	size_t count[SIDES]; /* Those before have the lower numbers. */
	struct sampling sampling[SIDES];
	const char *unit_before; /* NULL if unknown. */
	double *totals; /* By run: its weight as it was read, whatever shaping drops. */
	LIST_OF(struct run_file) left_out; /* The odd runs. */
};

/* Refuses a run without weight, and odd runs that cannot be left out. The files must outlive it. */
bool runs_read(struct runs *runs, const struct cli_operands files[SIDES],
	       struct read_options options, struct report *report, struct error *error);
void runs_release(struct runs *runs);

static inline size_t runs_count(const struct runs *runs)
{
	return runs->count[BEFORE] + runs->count[AFTER];
}

#endif
