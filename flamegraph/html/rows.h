/* rows.h - a profile's stacks and frames, numbered as a page has them.
 *
 * The stacks of all metrics share one list of rows, so they share one tree in the page. No number
 * depends on the ids that the profile gave. Rows borrow from the profile, which must outlive them.
 */
#ifndef FLAMEGRAPH_HTML_ROWS_H
#define FLAMEGRAPH_HTML_ROWS_H

#include "common/model/profile.h"

/* A function at one place. */
struct site {
	struct span name; /* With its marks. */
	struct frame frame;
	uint32_t id;
};

/* One of the profile's stacks, with its frames as they are drawn. Equal ones share a row. */
struct entry {
	const uint32_t *frames;
	struct stack *stack;
	uint32_t depth;
	uint32_t shared; /* The leading frames that the entry before it has too. */
	bool counts; /* If not, sorting has added its weight to an equal stack. */
};

struct rows {
	struct entry *entries; /* By their sites, or else in the profile's order. */
	size_t entry_count, count;
	struct site *sites; /* By name, then place. The first is the root's, named "all". */
	size_t site_count;
	uint32_t *site_of; /* By frame id. */
	struct arena memory;
};

/* Reuses each stack's `shared`, for rows_number(). Call samples_sort() first. */
void rows_build(struct rows *rows, struct profile *profile, bool in_input_order, bool mark_wakers);
void rows_release(struct rows *rows);

/* For any stack that the profile or one of its samples has. */
static inline uint32_t rows_number(const struct stack *stack)
{
	return stack->shared;
}

/* The chosen metrics are summed, as in a graph. Any other is known by its number. */
#define ROWS_CHOSEN UINT32_MAX

static inline uint32_t rows_metric(const struct profile *profile, const struct stack *stack)
{
	return stack->metric < profile->metric_count && !profile->metrics[stack->metric].chosen ?
		       stack->metric :
		       ROWS_CHOSEN;
}

#endif
