/* functions.h - what each function weighs, wherever it is called from. Names are the profile's. */
#ifndef FLAMEGRAPH_TEXT_FUNCTIONS_H
#define FLAMEGRAPH_TEXT_FUNCTIONS_H

#include "flamegraph/options.h"

struct sum {
	weight_t before, after;
};

static inline void sum_add(struct sum *sum, const struct stack *stack)
{
	sum->before += stack->before;
	sum->after += stack->weight;
}

struct function {
	struct sum self, total; /* The total counts recursion once. */
	struct span name;
	uint32_t id; /* Its location. */
};

struct functions {
	struct function *items; /* The caller frees them. */
	size_t count;
};

struct functions functions_weigh(const struct view *view);

/* The largest first. A change is that of the total under --diff-total, and its sign is ignored. */
void functions_rank(struct functions functions, const struct graph_options *options);

#endif
