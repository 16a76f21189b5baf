/* ledger.h - what each function weighs in each run, as a share of the mean whole before.
 *
 * A function has two accounts: its own weight, and that with all it calls. Stacks can be struck
 * off, which leaves in the accounts what is still to be explained. */
#ifndef DIFFFOLDED_VERDICT_LEDGER_H
#define DIFFFOLDED_VERDICT_LEDGER_H

#include "common/model/path.h"
#include "difffolded/verdict/noise.h"

struct account {
	uint32_t function;
	bool with_callees;
};

/* Where a function stands among the others. */
struct function_place {
	uint32_t depth; /* How near it comes to a root. */
	uint32_t main_callee; /* Gets most of its weight, if any does. For a leaf, itself. */
	double lead; /* Private: that callee's lead in a running vote. */
};

struct ledger {
	const struct view *view;
	struct noise noise;
	double whole_before; /* What a share of 1 weighs. */
	double *wholes; /* By run. Striking leaves them as they are. */
	struct function_place *places; /* By function. */

	/* Private. */
	size_t run_count;
	double *scales, *accounts;
	struct entry *entries; /* By stack. */
	size_t *first_with_leaf, *booked; /* By function. */
	size_t bookings;
};

/* There must be weight before. */
void ledger_open(struct ledger *ledger, const struct runs *runs);
void ledger_release(struct ledger *ledger);

struct estimate ledger_estimate(const struct ledger *ledger, struct account account);

/* Takes the account's stacks out of every account. */
void ledger_strike(struct ledger *ledger, struct account account);

/* Fills an empty path with the callers, root first, through which most of the account's change
 * came, and then the function. Returns the part of the change that came that way. Struck stacks
 * count. */
double ledger_trace(const struct ledger *ledger, struct account account, struct path *path);

#endif
