/* odd-runs.h - finds the runs that are plainly unlike the others of their side: a crash, a stray
 * file. One of them would widen every interval until no regression showed. */
#ifndef DIFFFOLDED_VERDICT_ODD_RUNS_H
#define DIFFFOLDED_VERDICT_ODD_RUNS_H

#include "common/model/view/view.h"
#include "difffolded/side.h"

enum oddity { ODD_NOT, ODD_TOTAL, ODD_STACKS };

/* A run as it was read, before any shaping. */
struct run_file {
	const char *path;
	weight_t total;
	enum oddity oddity;
	double relative_total; /* 1 for the median run of its side. */
};

struct run_files {
	struct run_file *items;
	size_t count;
	const struct view *view; /* Of all runs. */
	size_t first; /* The number that the first of these has there. */
};

/* Fills in each run's oddity and relative total. With `of_shares`, no total is odd. */
void odd_runs_find(struct run_files sides[SIDES], bool of_shares);

/* Whether a side can be judged without its odd runs. */
bool odd_runs_can_be_left_out(struct run_files side);

/* Says what is odd about a run, in words that follow its name. */
void odd_run_describe(struct buffer *out, const struct run_file *run);

#endif
