/* A run is compared with its side's median run twice: by its total, and by how that is shared among
 * its leaves. Either way the two overlap in some part, and the gap is what differs over what
 * overlaps: 0 for equal runs, 1 for half the total, infinite if no function is in both. */
#include "difffolded/verdict/odd-runs.h"

#include <math.h>

#include "common/tables/id-map.h"
#include "difffolded/verdict/statistics.h"

/* An odd run's gap passes both this, and so many times the usual gap of the noisier side. */
#define LEAST_GAP 0.2
#define USUAL_GAPS 6

#define FEWEST_RUNS 3 /* Of two runs that differ, either may be the odd one. */
#define RUNS_PER_ODD_ONE 5
#define FAR_OFF 2 /* As a factor of the median total. */
#define SAME_SPEED 0.1

static double gap_of(double overlap)
{
	return overlap > 0 ? 1 / overlap - 1 : INFINITY;
}

static double *total_gaps(struct run_files side)
{
	double *gaps = alloc_zeroed(side.count, sizeof(*gaps));

	for (size_t run = 0; run < side.count; run++)
		gaps[run] = weight_to_double(side.items[run].total);

	double median = median_of(gaps, side.count);

	for (size_t run = 0; run < side.count; run++) {
		double relative = side.items[run].relative_total = gaps[run] / median;

		gaps[run] = gap_of(fmin(relative, 1 / relative));
	}
	return gaps;
}

static uint32_t leaf_of(const struct stack *stack)
{
	return stack->frames[stack->depth - 1];
}

/* Gives each leaf a row, which holds its share of each run. */
static double *leaf_shares(struct run_files side, size_t *rows)
{
	struct id_map leaves = { 0 };

	for (size_t i = 0; i < side.view->count; i++)
		id_map_add(&leaves, leaf_of(side.view->stacks[i]));
	*rows = leaves.count;

	double *shares = alloc_zeroed(*rows, side.count * sizeof(*shares));

	for (size_t i = 0; i < side.view->count; i++) {
		const struct stack *stack = side.view->stacks[i];
		size_t run = view_metric(side.view, stack)->run - side.first;

		if (run < side.count)
			shares[id_map_add(&leaves, leaf_of(stack)) * side.count + run] +=
				weight_to_double(stack->before + stack->weight) /
				weight_to_double(side.items[run].total);
	}
	id_map_release(&leaves);
	return shares;
}

static double *stack_gaps(struct run_files side)
{
	size_t rows;
	double *shares = leaf_shares(side, &rows), *gaps = alloc_zeroed(side.count, sizeof(*gaps));

	for (const double *row = shares; row < shares + rows * side.count; row += side.count) {
		double median = median_of(row, side.count);

		for (size_t run = 0; run < side.count; run++)
			gaps[run] += fmin(row[run], median);
	}
	for (size_t run = 0; run < side.count; run++)
		gaps[run] = gap_of(gaps[run]);
	free(shares);
	return gaps;
}

static void mark(struct run_files sides[SIDES], double *measure_gaps(struct run_files),
		 enum oddity oddity)
{
	double *gaps[SIDES], bound = LEAST_GAP;

	for (enum side side = BEFORE; side < SIDES; side++) {
		gaps[side] = measure_gaps(sides[side]);
		if (sides[side].count >= FEWEST_RUNS)
			bound = fmax(bound, USUAL_GAPS * median_of(gaps[side], sides[side].count));
	}
	for (enum side side = BEFORE; side < SIDES; side++) {
		for (size_t run = 0; run < sides[side].count; run++)
			if (gaps[side][run] > bound && sides[side].count >= FEWEST_RUNS &&
			    sides[side].items[run].oddity == ODD_NOT)
				sides[side].items[run].oddity = oddity;
		free(gaps[side]);
	}
}

/* A shared machine goes back and forth between speeds, so a total that the other side has too is
 * only noise. */
static bool is_known_speed(const struct run_file *run, struct run_files other_side)
{
	if (fmax(run->relative_total, 1 / run->relative_total) >= FAR_OFF)
		return false;
	for (size_t i = 0; i < other_side.count; i++)
		if (fabs(weight_to_double(other_side.items[i].total) /
				 weight_to_double(run->total) -
			 1) < SAME_SPEED)
			return true;
	return false;
}

void odd_runs_find(struct run_files sides[SIDES], bool of_shares)
{
	if (!of_shares)
		mark(sides, total_gaps, ODD_TOTAL);
	for (enum side side = BEFORE; side < SIDES; side++)
		for (struct run_file *run = sides[side].items;
		     run < sides[side].items + sides[side].count; run++)
			if (run->oddity == ODD_TOTAL && is_known_speed(run, sides[!side]))
				run->oddity = ODD_NOT;
	mark(sides, stack_gaps, ODD_STACKS);
}

/* Many odd runs may be the regression itself. So may a far heavier one, unless it is the only run
 * that did not crash. */
bool odd_runs_can_be_left_out(struct run_files side)
{
	size_t odd = 0;

	for (const struct run_file *run = side.items; run < side.items + side.count; run++) {
		if (run->oddity == ODD_TOTAL && run->relative_total >= FAR_OFF)
			return false;
		odd += run->oddity != ODD_NOT;
	}
	return odd <= 1 || odd <= side.count / RUNS_PER_ODD_ONE;
}

void odd_run_describe(struct buffer *out, const struct run_file *run)
{
	if (run->oddity == ODD_TOTAL)
		buffer_printf(out, "weighs %.0f%% of the median run beside it",
			      100 * run->relative_total);
	else
		buffer_add_string(out, "has other stacks than the runs beside it");
}
