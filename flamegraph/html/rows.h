/* rows.h - a view's stacks and frames, numbered as a page has them.
 *
 * The stacks of all metrics share one list of rows, so they share one tree in the page. No number
 * depends on the ids that the profile gave. */
#ifndef FLAMEGRAPH_HTML_ROWS_H
#define FLAMEGRAPH_HTML_ROWS_H

#include "common/model/view/view.h"

/* One stack as it is drawn, or several equal ones. */
struct row {
	const uint32_t *frames;
	uint32_t depth;
	uint32_t shared; /* The leading frames that the row before it has too. */
};

struct rows {
	struct row *items; /* By their sites, or else in the view's order. */
	size_t count, capacity;
	uint32_t *row_of; /* By the number of a stack. */
	struct path sites; /* The locations, by name and then place, after one for the root. */
	uint32_t *site_of; /* By location. */
};

/* Sorts the view, which must then stay as it is. */
void rows_build(struct rows *rows, struct view *view, bool in_input_order, unsigned threads);
void rows_release(struct rows *rows);

static inline uint32_t rows_number(const struct rows *rows, const struct stack *stack)
{
	return rows->row_of[stack->number];
}

/* The chosen metrics are summed, as in a graph. Any other is known by its number. */
#define ROWS_CHOSEN UINT32_MAX

static inline uint32_t rows_metric(const struct view *view, const struct stack *stack)
{
	return view_metric(view, stack)->chosen ? ROWS_CHOSEN : stack->metric;
}

#endif
