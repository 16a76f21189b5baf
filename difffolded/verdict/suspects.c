/* Suppose that all the stacks of one account changed by one factor, and no others did. That fits
 * the runs the better, the larger change^2 / weight is: a caller dilutes the change of one callee,
 * but adds up those of several. So the best fit is named, its stacks are struck off, and the rest
 * is looked at anew. */
#include "difffolded/verdict/suspects.h"

#include <math.h>

#define MOST_CAUSES 100 /* Each may cost a pass over the profile. */
#define AS_GOOD 0.8 /* Of the best fit. Among such, the narrowest account is the cause. */
#define LARGE_PART 0.25 /* Of a caller's change. What explains so much is named before it. */
#define ALIKE 0.1 /* How far a wrapper's weight and change may be from its callee's. */

static double weigh_all(const struct ledger *ledger, bool with_callees)
{
	/* The functions' ids have no fixed order, so this sum is made of whole numbers. */
	weight_t sum = 0;

	for (uint32_t function = 0; function < view_locations(ledger->view); function++) {
		struct account account = { function, with_callees };

		sum += (weight_t)ldexp(
			fmin(estimate_mean(ledger_estimate(ledger, account)), 0x1p40), 48);
	}
	return ldexp((double)sum, -48);
}

/* Such as the start-up code above main(). It can weigh less than its callee, where stacks were cut
 * short or frames have no names, and would then pass for the narrower cause. */
static bool is_wrapper(const struct ledger *ledger, const struct suspect *suspect)
{
	struct account callee = { ledger->places[suspect->account.function].main_callee, true };
	struct estimate own = suspect->estimate, passed = ledger_estimate(ledger, callee);

	return suspect->account.with_callees && callee.function != suspect->account.function &&
	       profile_title(ledger->view->profile, callee.function).len &&
	       fabs(estimate_mean(passed) / estimate_mean(own) - 1) < ALIKE &&
	       estimate_change(passed) / estimate_change(own) > 1 - ALIKE;
}

/* The risk is shared out by weight, so that thousands of rare functions do not blunt the test of
 * those that matter. */
static void test_all(struct suspects *suspects, const struct ledger *ledger, bool with_callees,
		     double risk)
{
	double all = weigh_all(ledger, with_callees);

	for (uint32_t function = 0; function < view_locations(ledger->view); function++) {
		struct suspect suspect = { .account = { function, with_callees } };

		suspect.name = profile_title(ledger->view->profile, function);
		suspect.estimate = suspect.rest = ledger_estimate(ledger, suspect.account);
		suspect.risk = risk * fmin(1, estimate_mean(suspect.estimate) / all);
		suspect.named = !with_callees;
		suspect.importance = fabs(estimate_change(suspect.estimate));
		if ((with_callees && !suspect.name.len) ||
		    !estimate_is_sure(suspect.estimate, suspect.risk))
			continue;
		suspect.is_wrapper = is_wrapper(ledger, &suspect);
		suspect.open = !suspect.is_wrapper;
		LIST_ADD(*suspects, suspect);
	}
}

static int narrowest_first(const void *left, const void *right, void *ledger)
{
	const struct suspect *a = left, *b = right;
	const struct function_place *places = ((const struct ledger *)ledger)->places;
	uint32_t a_depth = places[a->account.function].depth;
	uint32_t b_depth = places[b->account.function].depth;

	if (a->is_wrapper != b->is_wrapper)
		return a->is_wrapper ? 1 : -1;
	if (estimate_mean(a->estimate) != estimate_mean(b->estimate))
		return estimate_mean(a->estimate) < estimate_mean(b->estimate) ? -1 : 1;
	if (a->account.with_callees != b->account.with_callees)
		return a->account.with_callees ? 1 : -1;
	return a_depth != b_depth ? ORDER(b_depth, a_depth) : span_compare(a->name, b->name);
}

static double fit_of(const struct suspect *suspect)
{
	return suspect->open ?
		       pow(estimate_change(suspect->rest), 2) / estimate_mean(suspect->rest) :
		       0;
}

static struct suspect *best_cause(const struct suspects *suspects)
{
	double best = 0;

	for (size_t i = 0; i < suspects->count; i++)
		best = fmax(best, fit_of(&suspects->items[i]));
	for (size_t i = 0; best > 0 && i < suspects->count; i++)
		if (fit_of(&suspects->items[i]) >= AS_GOOD * best)
			return &suspects->items[i];
	return NULL;
}

/* Sees what is left of a suspect's change, now that a cause has been struck off. */
static void review(struct suspect *suspect, const struct ledger *ledger,
		   const struct suspect *cause)
{
	double change = estimate_change(suspect->estimate);
	double had = estimate_change(suspect->rest) / change;

	suspect->rest = ledger_estimate(ledger, suspect->account);

	double left = estimate_change(suspect->rest) / change;

	if (!suspect->account.with_callees) {
		suspect->open = left > 0.5;
		suspect->cause = suspect->open ? NULL : cause;
		return;
	}
	suspect->open = left > 0 && estimate_is_sure(suspect->rest, suspect->risk);
	suspect->importance = fmin(suspect->importance, fabs(estimate_change(suspect->rest)));
	if (had - left >= LARGE_PART)
		suspect->importance = fmin(suspect->importance, nextafter(cause->importance, 0));
}

struct suspects suspects_find(struct ledger *ledger, double own_risk, double callees_risk)
{
	struct suspects suspects = { 0 };
	struct suspect *cause;

	test_all(&suspects, ledger, false, own_risk);
	test_all(&suspects, ledger, true, callees_risk);
	if (suspects.count)
		qsort_r(suspects.items, suspects.count, sizeof(*suspects.items), narrowest_first,
			ledger);
	for (int i = 0; i < MOST_CAUSES && (cause = best_cause(&suspects)); i++) {
		cause->named = true;
		cause->open = false;
		ledger_strike(ledger, cause->account);
		for (size_t other = 0; other < suspects.count; other++)
			if (suspects.items[other].open)
				review(&suspects.items[other], ledger, cause);
	}
	return suspects;
}
