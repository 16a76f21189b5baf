#include "difffolded/verdict/verdict.h"

#include <math.h>

#include "difffolded/verdict/statistics.h"
#include "difffolded/verdict/suspects.h"

/* The chances of a false alarm. They add up to less than the 5% that is promised, as real noise has
 * longer tails than the normal distribution. */
#define WHOLE_RISK 0.005
#define OWN_RISK 0.02
#define CALLEES_RISK 0.005

#define INTERVALS_RISK 0.05 /* That any of the findings' intervals misses. */
#define TOO_MUCH_MISSED 0.5

#define FEWEST_TO_TELL 5 /* Functions, of which the median has presumably not changed. */
#define TOO_FAR_OFF 2 /* Standard errors. By chance, the median function is 0.67 off. */

/* A suspect that is to be a finding. */
struct candidate {
	const struct suspect *suspect, *head; /* The head is its cause, or else itself. */
	struct change change;
	bool group_fails;
};

static struct change change_of(const struct verdict *verdict, struct estimate estimate, double risk)
{
	struct change change = { .before = estimate.before, .after = estimate.after };

	if (verdict->basis == BASIS_NONE)
		return change;
	change.margin = estimate_margin(estimate, risk);
	change.sure = estimate_is_sure(estimate, risk);
	change.fails = change.sure && change_size(change) - change.margin > verdict->limit;
	return change;
}

static struct candidate candidate_of(const struct verdict *verdict, const struct suspect *suspect,
				     double risk)
{
	return (struct candidate){ .suspect = suspect,
				   .head = suspect->cause ? suspect->cause : suspect,
				   .change = change_of(verdict, suspect->estimate, risk) };
}

static size_t list_named(const struct verdict *verdict, struct suspects suspects,
			 struct candidate *candidates)
{
	size_t named = 0, count = 0;

	for (size_t i = 0; i < suspects.count; i++)
		named += suspects.items[i].named;
	for (size_t i = 0; i < suspects.count; i++)
		if (suspects.items[i].named)
			candidates[count++] = candidate_of(
				verdict, &suspects.items[i],
				fmax(suspects.items[i].risk, INTERVALS_RISK / (double)named));
	return count;
}

/* Changes that each keep within the limit may add up past it in a caller. */
static bool find_failing_caller(const struct verdict *verdict, struct suspects suspects,
				struct candidate *candidate)
{
	for (size_t i = 0; i < suspects.count; i++) {
		const struct suspect *suspect = &suspects.items[i];

		if (suspect->named || estimate_change(suspect->estimate) <= verdict->limit)
			continue;
		*candidate = candidate_of(verdict, suspect, suspect->risk);
		if (candidate->change.fails)
			return true;
	}
	return false;
}

static int by_importance(const struct suspect *a, const struct suspect *b)
{
	if (a->importance != b->importance)
		return a->importance > b->importance ? -1 : 1;
	return ORDER(a, b);
}

static int in_order_of_report(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	if (a->group_fails != b->group_fails)
		return a->group_fails ? -1 : 1;
	if (a->head != b->head)
		return by_importance(a->head, b->head);
	if (!a->suspect->cause != !b->suspect->cause)
		return a->suspect->cause ? 1 : -1;
	return by_importance(a->suspect, b->suspect);
}

/* Returns whether any candidate fails. */
static bool sort_candidates(struct candidate *candidates, size_t count, struct suspects suspects)
{
	bool *fails = alloc_zeroed(suspects.count, sizeof(*fails)), any = false;

	for (size_t i = 0; i < count; i++)
		fails[candidates[i].head - suspects.items] |= candidates[i].change.fails;
	for (size_t i = 0; i < count; i++)
		any |= candidates[i].group_fails = fails[candidates[i].head - suspects.items];
	qsort(candidates, count, sizeof(*candidates), in_order_of_report);
	free(fails);
	return any;
}

static void find_changes(struct verdict *verdict, struct ledger *ledger)
{
	struct suspects suspects = suspects_find(ledger, OWN_RISK, CALLEES_RISK);
	struct candidate *candidates = alloc_zeroed(suspects.count + 1, sizeof(*candidates));

	verdict->count = list_named(verdict, suspects, candidates);
	verdict->fails |= sort_candidates(candidates, verdict->count, suspects);
	if (!verdict->fails &&
	    find_failing_caller(verdict, suspects, &candidates[verdict->count])) {
		verdict->count++;
		verdict->fails = true;
	}
	verdict->findings = alloc_zeroed(verdict->count, sizeof(*verdict->findings));
	for (size_t i = 0; i < verdict->count; i++) {
		const struct suspect *suspect = candidates[i].suspect;
		struct finding *finding = &verdict->findings[i];

		finding->function = suspect->name;
		finding->with_callees = suspect->account.with_callees;
		finding->cause = suspect->cause ? suspect->cause->name : SPAN("");
		finding->change = candidates[i].change;
		finding->path_part = ledger_trace(ledger, suspect->account, &finding->path);
	}
	free(candidates);
	free(suspects.items);
}

static double hidden_growth(const struct verdict *verdict, struct estimate estimate)
{
	struct estimate shortfall = estimate;

	/* A margin is slow to work out, and most functions surely stay below what was found. */
	shortfall.after -= verdict->missed;
	if (estimate_change(shortfall) < 0 && estimate_is_sure(shortfall, INTERVALS_RISK))
		return 0;

	double change = estimate_change(estimate);

	return estimate_margin(estimate, INTERVALS_RISK) +
	       (estimate_is_sure(estimate, WHOLE_RISK) ? fmin(0, change) : change);
}

/* It must run before suspects_find() takes stacks out of the ledger. */
static void find_missed_growth(struct verdict *verdict, const struct ledger *ledger)
{
	verdict->missed =
		fmax(0, hidden_growth(verdict, noise_estimate(&ledger->noise, ledger->wholes)));
	for (uint32_t function = 0; function < view_locations(ledger->view); function++)
		for (int with_callees = 0; with_callees <= 1; with_callees++) {
			struct account account = { function, with_callees };

			verdict->missed =
				fmax(verdict->missed,
				     hidden_growth(verdict, ledger_estimate(ledger, account)));
		}
}

/* Weights may only look like samples, as small microseconds in a folded file do. Then most
 * functions differ by far more than sampling error, also once the usual ratio is taken out. */
static bool varies_as_samples(const struct ledger *ledger)
{
	size_t functions = view_locations(ledger->view), count = 0;
	struct estimate *on_both = alloc_zeroed(functions, sizeof(*on_both));
	double *values = alloc_zeroed(functions, sizeof(*values));

	for (uint32_t function = 0; function < functions; function++) {
		struct estimate own = ledger_estimate(ledger, (struct account){ function, false });

		if (own.before > 0 && own.after > 0) {
			on_both[count] = own;
			values[count++] = own.after / own.before;
		}
	}

	double root = count ? sqrt(median_of(values, count)) : 1;

	for (size_t i = 0; i < count; i++)
		values[i] = fabs(on_both[i].after / root - on_both[i].before * root) /
			    on_both[i].error;

	bool varies = count < FEWEST_TO_TELL || median_of(values, count) < TOO_FAR_OFF;

	free(on_both);
	free(values);
	return varies;
}

static enum basis basis_of(const struct runs *runs, const struct ledger *ledger)
{
	if (runs_count(runs) > SIDES)
		return BASIS_RUNS;
	return runs->sampling[BEFORE].known && runs->sampling[AFTER].known &&
			       varies_as_samples(ledger) ?
		       BASIS_SAMPLING :
		       BASIS_NONE;
}

/* Without a limit, a report that lists a change does not claim that all is well. */
static bool is_pass(const struct verdict *verdict)
{
	return isfinite(verdict->limit) ? !verdict->fails : !verdict->count && !verdict->whole.sure;
}

bool verdict_reach(struct verdict *verdict, const struct runs *runs, struct error *error)
{
	struct ledger ledger;

	if (!runs->view.total_before)
		return error_set(error, "shaping left nothing of the runs before to compare with");
	ledger_open(&ledger, runs);
	verdict->runs = runs;
	verdict->basis = basis_of(runs, &ledger);
	verdict->whole_before = ledger.whole_before;
	verdict->whole = change_of(verdict, noise_estimate(&ledger.noise, ledger.wholes),
				   WHOLE_RISK);
	verdict->fails = verdict->whole.fails;
	if (verdict->basis != BASIS_NONE) {
		find_missed_growth(verdict, &ledger);
		find_changes(verdict, &ledger);
	}
	verdict->undecided = verdict->basis == BASIS_NONE ||
			     (is_pass(verdict) && verdict->missed >= TOO_MUCH_MISSED);
	ledger_release(&ledger);
	return true;
}

void verdict_release(struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->count; i++)
		path_release(&verdict->findings[i].path);
	free(verdict->findings);
}
