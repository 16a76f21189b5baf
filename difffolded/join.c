#include "difffolded/join.h"

#include <math.h>

#include "difffolded/program.h"

#define LITTLE_IN_COMMON 0.2
#define HARMLESS_CUT 0.01 /* Of the weight. */

/* The share of the weight that is in stacks of both sides, for the side where it is larger. */
static double share_in_common(const struct view *view)
{
	weight_t before = 0, after = 0;

	for (size_t i = 0; i < view->count; i++) {
		before += view->stacks[i]->weight ? view->stacks[i]->before : 0;
		after += view->stacks[i]->before ? view->stacks[i]->weight : 0;
	}
	return fmax(weight_to_double(before) / weight_to_double(view->total_before),
		    weight_to_double(after) / weight_to_double(view->total));
}

void join_check(const struct view *view, bool tidied, struct report *report)
{
	double share = view->total_before && view->total ? share_in_common(view) : 1;
	struct buffer cure = { 0 };
	struct renaming renaming;

	if (share >= LITTLE_IN_COMMON)
		return;
	if (tidied)
		buffer_add_string(&cure, "try -s, --rename or --max-depth");
	else if (program_find_renaming(view, &renaming))
		buffer_printf(&cure, "if '%.*s' is now called '%.*s', add --tidy",
			      SPAN_ARG(profile_spelling(view->profile, renaming.before)),
			      SPAN_ARG(profile_spelling(view->profile, renaming.after)));
	else
		buffer_add_string(&cure, "if names differ from run to run, try --tidy or -s");
	report_remark(report, "only %.0f%% of the weight is in stacks that both sides have; %s",
		      100 * share, buffer_string(&cure));
	buffer_release(&cure);
}

/* weight * to / from, cut to a multiple of `step`. Exact for whole numbers. */
static weight_t scale(weight_t weight, weight_t to, weight_t from, weight_t step)
{
	if (step == WEIGHT_ONE && !(weight % step || to % step || from % step))
		return weight / step * (to / step) / (from / step) * step;

	double steps = weight_to_double(weight) * weight_to_double(to) / weight_to_double(from) /
		       weight_to_double(step);
	weight_t scaled = (weight_t)steps * step;

	return scaled < WEIGHT_MAX ? scaled : WEIGHT_MAX;
}

static double share_cut_off(const struct view *view, weight_t to, weight_t from, weight_t step)
{
	weight_t kept = 0;

	for (size_t i = 0; i < view->count; i++)
		kept += scale(view->stacks[i]->before, to, from, step);
	return 1 - (double)kept / (double)view->total_before * (double)from / (double)to;
}

void join_scale(struct view *view, weight_t to, weight_t from, bool has_unit, struct report *report)
{
	weight_t step = WEIGHT_ONE;
	double cut;

	if (!view->total_before || from == to)
		return;
	while ((cut = to ? share_cut_off(view, to, from, step) : 0) > HARMLESS_CUT && has_unit &&
	       step > 1)
		step /= 10;
	if (cut > HARMLESS_CUT && !has_unit)
		report_remark(
			report,
			"-n cuts counts to whole numbers, as Perl does, which takes %.0f%% off "
			"the side before; '--countname samples' keeps the fractions",
			100 * cut);
	for (size_t i = 0; i < view->count; i++)
		view->stacks[i]->before = scale(view->stacks[i]->before, to, from, step);
}
