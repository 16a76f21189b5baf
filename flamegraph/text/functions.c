#include "flamegraph/text/functions.h"

/* `counted` has the latest stack in each function's total. */
static void count_stack(struct function *functions, const struct stack **counted,
			const struct stack *stack)
{
	struct function *leaf = NULL;

	for (size_t i = 0; i < stack->depth; i++) {
		uint32_t id = stack->frames[i];

		if (functions[id].name.len == 0)
			continue;
		if (counted[id] != stack)
			sum_add(&functions[id].total, stack);
		counted[id] = stack;
		leaf = &functions[id];
	}
	if (leaf)
		sum_add(&leaf->self, stack);
}

struct functions functions_weigh(const struct view *view)
{
	struct function *items = alloc_zeroed(view_locations(view), sizeof(*items));
	const struct stack **counted = alloc_zeroed(view_locations(view), sizeof(*counted));
	size_t count = 0;

	for (uint32_t id = 0; id < view_locations(view); id++)
		items[id] = (struct function){ .name = profile_title(view->profile, id), .id = id };
	for (size_t i = 0; i < view->count; i++)
		count_stack(items, counted, view->stacks[i]);
	for (uint32_t id = 0; id < view_locations(view); id++)
		if (counted[id])
			items[count++] = items[id];
	free(counted);
	return (struct functions){ items, count };
}

static weight_t size_of(struct sum sum, enum ranking by)
{
	if (by != BY_CHANGE)
		return sum.after;
	return sum.after > sum.before ? sum.after - sum.before : sum.before - sum.after;
}

/* Whichever of self and total does not rank them breaks a tie. */
static int largest_first(const void *left, const void *right, void *context)
{
	const struct function *a = left, *b = right;
	const struct graph_options *options = context;
	bool of_total = options->by == BY_CHANGE ? options->diff_total : options->by == BY_TOTAL;

	for (int turn = 0; turn < 2; turn++, of_total = !of_total) {
		weight_t of_a = size_of(of_total ? a->total : a->self, options->by);
		weight_t of_b = size_of(of_total ? b->total : b->self, options->by);

		if (of_a != of_b)
			return of_a > of_b ? -1 : 1;
	}
	return span_compare(a->name, b->name);
}

void functions_rank(struct functions functions, const struct graph_options *options)
{
	qsort_r(functions.items, functions.count, sizeof(*functions.items), largest_first,
		(void *)options);
}
