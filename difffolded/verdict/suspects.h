/* suspects.h - the accounts that have surely changed, and which of them explain the others.
 * When a function slows down, every caller above it changes too. Those are not worth naming. */
#ifndef DIFFFOLDED_VERDICT_SUSPECTS_H
#define DIFFFOLDED_VERDICT_SUSPECTS_H

#include "difffolded/verdict/ledger.h"

struct suspect {
	struct account account;
	struct span name;
	struct estimate estimate;
	double risk; /* Its part of the risk of a false alarm. */

	bool is_wrapper; /* It only passes its weight and its change on to one callee. */
	bool named; /* Every change in a function's own weight is, and some with callees. */
	const struct suspect *cause; /* A caller whose change this one is part of, or NULL. */
	double importance; /* The size of the change that it explains. */

	/* Private. */
	struct estimate rest;
	bool open;
};

struct suspects {
	struct suspect *items; /* The narrowest first: see suspects.c. */
	size_t count, capacity;
};

/* The risks are for all functions' own weights together, and for all weights with callees. Strikes
 * stacks off the ledger. The caller frees the items. */
struct suspects suspects_find(struct ledger *ledger, double own_risk, double callees_risk);

#endif
