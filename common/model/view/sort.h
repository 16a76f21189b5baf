/* sort.h - puts a view's stacks in order, and fills in each one's `shared`. */
#ifndef COMMON_MODEL_VIEW_SORT_H
#define COMMON_MODEL_VIEW_SORT_H

#include "common/model/view/view.h"

enum stack_order {
	/* These merge equal stacks that end up side by side, and so drop the samples. They are for
	 * a view that holds neither places nor other metrics. */
	ORDER_BY_STACK, /* By the bytes of `a;b`, as folded files are. No stack is left twice. */
	ORDER_BY_LINE, /* By the bytes of `a;b 7`, which is how flamegraph.pl places its boxes. */
	ORDER_BY_ARRIVAL, /* For a profile in sequence. */

	/* These merge nothing. */
	ORDER_BY_ARRIVAL_UNMERGED,
	ORDER_BY_LOCATIONS, /* Frame by frame, as view_rank_locations() has them; callers first. */
};

/* `threads` is a limit as workers_count() takes it. */
void view_sort(struct view *view, enum stack_order order, unsigned threads);

/* In a sorted view: whether a stack has the same frames as the one before it. */
static inline bool view_repeats(const struct view *view, size_t index)
{
	const struct stack *stack = view->stacks[index];

	return index > 0 && stack->shared == stack->depth &&
	       stack->shared == view->stacks[index - 1]->depth;
}

/* The locations that a sorted view's stacks have, in the order of locations_compare(). Release the
 * result. */
struct path view_rank_locations(const struct view *view);

/* Sorted stacks lie all over memory. For a walk that has reached `index`, this starts to fetch
 * where those further on part from their neighbours. */
static inline __attribute__((always_inline)) void view_prefetch(const struct view *view,
								size_t index)
{
	if (index + 24 >= view->count)
		return;

	const struct stack *near = view->stacks[index + 12];

	__builtin_prefetch(view->stacks[index + 24]);
	__builtin_prefetch(&view->stacks[index + 24]->depth);
	__builtin_prefetch(&near->frames[near->shared]);
}

#endif
