#include "difffolded/verdict/noise.h"

#include <math.h>

#include "difffolded/verdict/statistics.h"

#define ROUNDING 1e-9 /* A smaller change is an artefact of summing doubles. */
#define NEVER_SURE 2 /* Standard errors: too few for any risk that we take. */

struct spread {
	double runs, mean, variance;
};

static struct spread spread_of(const double *values, size_t count)
{
	struct spread spread = { .runs = (double)count };

	for (size_t i = 0; i < count; i++)
		spread.mean += values[i];
	spread.mean /= spread.runs;
	for (size_t i = 0; count > 1 && i < count; i++)
		spread.variance += pow(values[i] - spread.mean, 2) / (spread.runs - 1);
	return spread;
}

/* Of the difference, if nothing has changed and the samples fall at random. */
static double sampling_variance(const struct noise *noise, struct spread a, struct spread b)
{
	double mean = (a.runs * a.mean + b.runs * b.mean) / (a.runs + b.runs);

	return fmax(0, mean * (1 - mean / noise->fixed_sum)) *
	       (noise->periods[BEFORE] / a.runs + noise->periods[AFTER] / b.runs);
}

/* Welch's variance of the difference. A lone run is taken to be as noisy as the other side's. */
static double observed_variance(struct spread a, struct spread b, double *freedom)
{
	if (a.runs == 1 || b.runs == 1) {
		*freedom = a.runs + b.runs - 2;
		return (a.variance + b.variance) * (1 / a.runs + 1 / b.runs);
	}

	double of_a = a.variance / a.runs, of_b = b.variance / b.runs, sum = of_a + of_b;

	*freedom = sum > 0 ? 1 / (pow(of_a / sum, 2) / (a.runs - 1) +
				  pow(of_b / sum, 2) / (b.runs - 1)) :
			     a.runs + b.runs - 2;
	return sum;
}

struct estimate noise_estimate(const struct noise *noise, const double *values)
{
	struct spread a = spread_of(values, noise->runs[BEFORE]);
	struct spread b = spread_of(values + noise->runs[BEFORE], noise->runs[AFTER]);
	double freedom, least = sampling_variance(noise, a, b);
	double variance = fmax(observed_variance(a, b, &freedom), least);

	/* Sampling error is known, not estimated. A spread that it explains in full is trusted as
	 * if it came from twice the runs. */
	if (freedom == 0)
		freedom = INFINITY;
	else if (variance > 0)
		freedom *= 1 + least / variance;
	return (struct estimate){ a.mean, fabs(b.mean - a.mean) < ROUNDING ? a.mean : b.mean,
				  sqrt(variance), freedom };
}

bool estimate_is_sure(struct estimate estimate, double risk)
{
	double size = fabs(estimate_change(estimate));

	return size > NEVER_SURE * estimate.error &&
	       student_tails(size / estimate.error, estimate.freedom) < risk;
}

double estimate_margin(struct estimate estimate, double risk)
{
	return estimate.error * student_bound(risk, estimate.freedom);
}
