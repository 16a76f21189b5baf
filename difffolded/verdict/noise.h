/* noise.h - how far one quantity, measured in every run, has moved, and how far it does by chance.
 * Quantities are shares of the mean whole before. docs/comparing.md gives the method. */
#ifndef DIFFFOLDED_VERDICT_NOISE_H
#define DIFFFOLDED_VERDICT_NOISE_H

#include "difffolded/verdict/runs.h"

struct noise {
	size_t runs[SIDES];
	double periods[SIDES]; /* What one sample adds to a quantity. */
	double fixed_sum; /* What the samples of every run were scaled to, or INFINITY. */
};

struct estimate {
	double before, after; /* The means. */
	double error; /* The standard error of their difference. */
	double freedom; /* Degrees of freedom: how well that error is known. */
};

/* Takes a value for each run. */
struct estimate noise_estimate(const struct noise *noise, const double *values);

static inline double estimate_change(struct estimate estimate)
{
	return estimate.after - estimate.before;
}

static inline double estimate_mean(struct estimate estimate)
{
	return (estimate.before + estimate.after) / 2;
}

/* `risk` is the chance of a yes where nothing has changed. */
bool estimate_is_sure(struct estimate estimate, double risk);

/* Half the width of an interval that misses the true change with that chance. */
double estimate_margin(struct estimate estimate, double risk);

#endif
