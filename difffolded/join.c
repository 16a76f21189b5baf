#include "difffolded/join.h"

#include <math.h>

#include "difffolded/program.h"

#define LITTLE_IN_COMMON 0.2

/* weight * to / from, cut to a whole number as Perl's is. Exact for whole numbers. */
static weight_t scale(weight_t weight, weight_t to, weight_t from)
{
	if (weight % WEIGHT_ONE == 0 && to % WEIGHT_ONE == 0 && from % WEIGHT_ONE == 0)
		return weight_of(
			(uint64_t)(weight / WEIGHT_ONE * (to / WEIGHT_ONE) / (from / WEIGHT_ONE)));

	double scaled = weight_to_double(weight) * weight_to_double(to) / weight_to_double(from);

	return scaled < 0x1p64 ? weight_of((uint64_t)scaled) : WEIGHT_MAX;
}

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

void join_scale(struct view *view, weight_t to, weight_t from)
{
	bool has_fractions = false;

	if (!from || from == to)
		return;
	for (size_t i = 0; i < view->count; i++)
		has_fractions |= view->stacks[i]->weight % WEIGHT_ONE != 0 &&
				 view_metric(view, view->stacks[i])->unit.name;
	for (size_t i = 0; i < view->count; i++) {
		weight_t *before = &view->stacks[i]->before;

		/* Beside fractions of a second, whole numbers would all be 0. Counts of no unit
		 * are cut all the same, as Perl's are. */
		*before = has_fractions ?
				  (weight_t)round((double)*before / (double)from * (double)to) :
				  scale(*before, to, from);
	}
}
