#include "flamegraph/html/rows.h"

#include "common/model/view/sort.h"
#include "common/model/view/tree.h"

static void number_sites(struct rows *rows, const struct view *view)
{
	struct path ranked = view_rank_locations(view);

	path_push(&rows->sites, profile_name(view->profile, SPAN("")));
	rows->site_of = alloc_zeroed(view_locations(view), sizeof(*rows->site_of));
	for (size_t i = 0; i < ranked.depth; i++) {
		rows->site_of[ranked.frames[i]] = (uint32_t)rows->sites.depth;
		path_push(&rows->sites, ranked.frames[i]);
	}
	path_release(&ranked);
}

void rows_build(struct rows *rows, struct view *view, bool in_input_order, unsigned threads)
{
	uint32_t previous_depth = 0;

	*rows = (struct rows){ .row_of = alloc_resize(NULL, view->count, sizeof(*rows->row_of)) };
	view_sort(view, in_input_order ? ORDER_BY_ARRIVAL_UNMERGED : ORDER_BY_LOCATIONS, threads);
	number_sites(rows, view);
	for (size_t i = 0; i < view->count; i++) {
		struct stack *stack = view->stacks[i];
		uint32_t depth = (uint32_t)tree_named_depth(view->profile, stack);
		uint32_t shared = (uint32_t)lesser(stack->shared, lesser(depth, previous_depth));

		view_prefetch(view, i);
		stack->number = (uint32_t)i;
		if (i == 0 || shared < depth || shared < previous_depth)
			LIST_ADD(*rows, (struct row){ stack->frames, depth, shared });
		rows->row_of[i] = (uint32_t)rows->count - 1;
		previous_depth = depth;
	}
}

void rows_release(struct rows *rows)
{
	free(rows->items);
	free(rows->row_of);
	path_release(&rows->sites);
	free(rows->site_of);
}
