#include "difffolded/verdict/sampling.h"

#include <math.h>

#include "difffolded/verdict/statistics.h"

/* perf's shortest period, in nanoseconds. The median stack of a real profile has far fewer samples
 * than this, so a common divisor so large is a period. */
#define LEAST_PERIOD 10000
#define MANY_STACKS 20 /* So many have no common divisor by chance. */
#define MANY_SAMPLES 100
#define GUESSED_SAMPLES 1000 /* A run whose period is unknown is taken to have at least these. */

static weight_t weight_in_run(const struct stack *stack)
{
	return stack->before + stack->weight;
}

static weight_t common_divisor(const struct view *side)
{
	weight_t divisor = 0;

	for (size_t i = 0; i < side->count; i++)
		divisor = weight_common_divisor(divisor, weight_in_run(side->stacks[i]));
	return divisor;
}

static double median_weight(const struct view *side)
{
	double *weights = alloc_resize(NULL, side->count, sizeof(*weights));
	size_t count = 0;

	for (size_t i = 0; i < side->count; i++)
		if (weight_in_run(side->stacks[i]))
			weights[count++] = weight_to_double(weight_in_run(side->stacks[i]));

	double median = median_of(weights, count);

	free(weights);
	return median;
}

/* A file may also list each stack once, or join the samples in a row that have the same. Only where
 * a stack follows itself are the entries known to be single samples. */
static bool lists_single_samples(const struct samples *samples)
{
	for (size_t i = 1; i < samples->count; i++)
		if (samples->items[i].stack == samples->items[i - 1].stack &&
		    samples->items[i].labels == samples->items[i - 1].labels)
			return true;
	return false;
}

/* The mean period, where the input has every sample and they weigh about the same; else 0.
 * Waits and allocations are far more unequal, and are not sampled. */
static double logged_period(const struct view *side, double total)
{
	const struct samples *samples = &side->samples;
	double mean = total / (double)(samples->count ? samples->count : 1);
	weight_t logged = 0, far_above = 0;

	for (size_t i = 0; i < samples->count; i++) {
		weight_t weight = samples->items[i].weight;

		logged += weight;
		far_above += weight_to_double(weight) > 3 * mean ? weight : 0;
	}
	return samples->count >= MANY_SAMPLES && logged == side->total_before + side->total &&
			       far_above < logged / 10 && lists_single_samples(samples) ?
		       mean :
		       0;
}

/* Where most entries weigh just the divisor, the heavier ones are several samples each. */
static bool is_mostly(const struct samples *samples, weight_t divisor)
{
	size_t count = 0;

	for (size_t i = 0; i < samples->count; i++)
		count += samples->items[i].weight == divisor;
	return 2 * count > samples->count;
}

/* A time is judged in nanoseconds, so that its unit makes no difference. */
static bool is_period(const struct view *side, size_t runs, weight_t divisor)
{
	if (side->unit.dimension == UNIT_TIME)
		divisor = unit_convert(divisor, side->unit, unit_named("ns"));
	return divisor % WEIGHT_ONE == 0 &&
	       (divisor >= weight_of(LEAST_PERIOD) ||
		(side->unit.dimension != UNIT_TIME && divisor > WEIGHT_ONE &&
		 side->count >= MANY_STACKS * runs));
}

struct sampling sampling_of(const struct view *side, size_t runs)
{
	weight_t divisor = common_divisor(side);
	bool whole = divisor % WEIGHT_ONE == 0, sampled = side->unit.dimension != UNIT_BYTES;
	double total = weight_to_double(side->total_before + side->total);
	double logged = logged_period(side, total), median = median_weight(side);
	bool has_period = is_period(side, runs, divisor);

	if (unit_is(side->unit, "samples") && whole)
		return (struct sampling){ 1, true };
	if (sampled && logged > 0 && !(has_period && is_mostly(&side->samples, divisor)))
		return (struct sampling){ logged, true };
	if (sampled && has_period)
		return (struct sampling){ weight_to_double(divisor), true };
	if (!side->unit.name && whole && median < LEAST_PERIOD)
		return (struct sampling){ 1, true };
	return (struct sampling){ fmin(median, total / (double)runs / GUESSED_SAMPLES), false };
}
