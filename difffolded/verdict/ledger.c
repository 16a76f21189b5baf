#include "difffolded/verdict/ledger.h"

#include <math.h>

#define NO_STACK SIZE_MAX

struct entry {
	size_t next_with_leaf;
	bool struck;
};

/* A stack on its way to the root. */
struct climber {
	const struct stack *stack;
	size_t at;
	double change; /* What it adds to the mean after, or takes from it. */
};

static double *values_of(const struct ledger *ledger, struct account account)
{
	return ledger->accounts +
	       (2 * (size_t)account.function + account.with_callees) * ledger->run_count;
}

static size_t run_of(const struct ledger *ledger, const struct stack *stack)
{
	return view_metric(ledger->view, stack)->run;
}

static double share_of(const struct ledger *ledger, const struct stack *stack)
{
	return weight_to_double(stack->before + stack->weight) *
	       ledger->scales[run_of(ledger, stack)];
}

/* Some profilers end every frame with ";", which adds no frame. */
static uint32_t leaf_of(const struct ledger *ledger, const struct stack *stack)
{
	size_t at = stack->depth - 1;

	while (at > 0 && profile_title(ledger->view->profile, stack->frames[at]).len == 0)
		at--;
	return stack->frames[at];
}

/* Boyer and Moore's vote, which finds a majority in one pass. */
static void vote_for_callee(struct function_place *place, uint32_t callee, double share)
{
	place->lead += callee == place->main_callee ? share : -share;
	if (place->lead < 0) {
		place->lead = -place->lead;
		place->main_callee = callee;
	}
}

/* Recursion counts once, at the innermost call. A negative share takes a stack out again. */
static void book(struct ledger *ledger, const struct stack *stack, double share)
{
	ledger->bookings++;
	values_of(ledger, (struct account){ leaf_of(ledger, stack),
					    false })[run_of(ledger, stack)] += share;
	for (uint32_t i = stack->depth; i-- > 0;) {
		uint32_t function = stack->frames[i];
		struct function_place *place = &ledger->places[function];

		if (!ledger->booked[function] || i < place->depth)
			place->depth = i;
		if (ledger->booked[function] == ledger->bookings)
			continue;
		ledger->booked[function] = ledger->bookings;
		values_of(ledger,
			  (struct account){ function, true })[run_of(ledger, stack)] += share;
		if (share > 0)
			vote_for_callee(place, stack->frames[lesser(i + 1, stack->depth - 1)],
					share);
	}
}

static void set_scales(struct ledger *ledger, const struct runs *runs)
{
	double mean_total = 0;

	for (size_t run = 0; run < runs->count[BEFORE]; run++)
		mean_total += runs->totals[run] / (double)runs->count[BEFORE];
	ledger->whole_before = weight_to_double(runs->view.total_before) /
			       (double)runs->count[BEFORE];
	ledger->noise = (struct noise){
		.runs = { runs->count[BEFORE], runs->count[AFTER] },
		.fixed_sum = runs->of_shares ? mean_total / ledger->whole_before : INFINITY,
	};
	for (size_t run = 0; run < ledger->run_count; run++) {
		enum side side = run < runs->count[BEFORE] ? BEFORE : AFTER;

		ledger->scales[run] = (runs->of_shares ? mean_total / runs->totals[run] : 1) /
				      ledger->whole_before;
		ledger->noise.periods[side] += runs->sampling[side].period * ledger->scales[run] /
					       (double)runs->count[side];
	}
}

void ledger_open(struct ledger *ledger, const struct runs *runs)
{
	const struct view *view = &runs->view;
	size_t functions = view_locations(view), run_count = runs_count(runs);

	*ledger = (struct ledger){
		.view = view,
		.run_count = run_count,
		.wholes = alloc_zeroed(run_count, sizeof(double)),
		.places = alloc_zeroed(functions, sizeof(struct function_place)),
		.scales = alloc_zeroed(run_count, sizeof(double)),
		.accounts = alloc_zeroed(2 * functions, run_count * sizeof(double)),
		.entries = alloc_zeroed(view->count, sizeof(struct entry)),
		.first_with_leaf = alloc_zeroed(functions, sizeof(size_t)),
		.booked = alloc_zeroed(functions, sizeof(size_t)),
	};
	set_scales(ledger, runs);
	for (size_t function = 0; function < functions; function++)
		ledger->first_with_leaf[function] = NO_STACK;
	for (size_t i = 0; i < view->count; i++) {
		const struct stack *stack = view->stacks[i];
		size_t *first = &ledger->first_with_leaf[leaf_of(ledger, stack)];

		ledger->entries[i].next_with_leaf = *first;
		*first = i;
		ledger->wholes[run_of(ledger, stack)] += share_of(ledger, stack);
		book(ledger, stack, share_of(ledger, stack));
	}
}

void ledger_release(struct ledger *ledger)
{
	free(ledger->wholes);
	free(ledger->places);
	free(ledger->scales);
	free(ledger->accounts);
	free(ledger->entries);
	free(ledger->first_with_leaf);
	free(ledger->booked);
}

struct estimate ledger_estimate(const struct ledger *ledger, struct account account)
{
	return noise_estimate(&ledger->noise, values_of(ledger, account));
}

/* The outermost place of a function in a stack, or else its depth. */
static size_t place_of(const struct stack *stack, uint32_t function)
{
	size_t at = 0;

	while (at < stack->depth && stack->frames[at] != function)
		at++;
	return at;
}

/* Goes through an account's stacks, from NO_STACK round to NO_STACK. */
static size_t next_stack(const struct ledger *ledger, struct account account, size_t index)
{
	const struct view *view = ledger->view;

	if (!account.with_callees)
		return index == NO_STACK ? ledger->first_with_leaf[account.function] :
					   ledger->entries[index].next_with_leaf;
	while (++index < view->count)
		if (place_of(view->stacks[index], account.function) < view->stacks[index]->depth)
			return index;
	return NO_STACK;
}

void ledger_strike(struct ledger *ledger, struct account account)
{
	for (size_t i = NO_STACK; (i = next_stack(ledger, account, i)) != NO_STACK;) {
		const struct stack *stack = ledger->view->stacks[i];

		if (!ledger->entries[i].struck)
			book(ledger, stack, -share_of(ledger, stack));
		ledger->entries[i].struck = true;
	}
}

/* The climbers' changes are made to add up to 1. */
static struct climber *gather(const struct ledger *ledger, struct account account, size_t *count)
{
	const size_t *runs = ledger->noise.runs;
	struct climber *climbers = NULL;
	size_t capacity = 0;
	double sum = 0;

	*count = 0;
	for (size_t i = NO_STACK; (i = next_stack(ledger, account, i)) != NO_STACK;) {
		const struct stack *stack = ledger->view->stacks[i];
		double divisor = run_of(ledger, stack) < runs[BEFORE] ? -(double)runs[BEFORE] :
									(double)runs[AFTER];

		ARRAY_RESERVE(climbers, capacity, *count + 1);
		climbers[*count] = (struct climber){ stack, place_of(stack, account.function),
						     share_of(ledger, stack) / divisor };
		sum += climbers[(*count)++].change;
	}
	for (size_t i = 0; i < *count; i++)
		climbers[i].change /= sum;
	return climbers;
}

/* `none` stands for the caller of a root. */
static uint32_t caller_of(const struct climber *climber, uint32_t none)
{
	return climber->at ? climber->stack->frames[climber->at - 1] : none;
}

double ledger_trace(const struct ledger *ledger, struct account account, struct path *path)
{
	uint32_t none = (uint32_t)view_locations(ledger->view), best = account.function;
	double *changes = alloc_zeroed((size_t)none + 1, sizeof(*changes)), part = 1;
	size_t count;
	struct climber *climbers = gather(ledger, account, &count);

	while (count && best != none) {
		size_t kept = 0;

		path_push(path, best);
		best = caller_of(&climbers[0], none);
		for (size_t i = 0; i < count; i++)
			changes[caller_of(&climbers[i], none)] += climbers[i].change;
		for (size_t i = 0; i < count; i++)
			if (changes[caller_of(&climbers[i], none)] > changes[best])
				best = caller_of(&climbers[i], none);
		part = changes[best];
		for (size_t i = 0; i < count; i++) {
			uint32_t caller = caller_of(&climbers[i], none);

			changes[caller] = 0;
			climbers[kept] = climbers[i];
			if (caller == best && best != none)
				climbers[kept++].at--;
		}
		count = kept;
	}
	path_reverse(path, 0);
	free(climbers);
	free(changes);
	return fmin(part, 1);
}
