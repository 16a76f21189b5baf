/* sort.h - puts a sealed profile's stacks in order, and fills in each one's `shared`. */
#ifndef COMMON_MODEL_SORT_H
#define COMMON_MODEL_SORT_H

#include "common/model/profile.h"

/* All but the last merge equal stacks that end up side by side, whatever their metrics. */
enum profile_order {
	PROFILE_BY_STACK, /* By the bytes of `a;b`, as folded files are. No stack is left twice. */
	PROFILE_BY_LINE, /* By the bytes of `a;b 7`, which is how flamegraph.pl places its boxes. */
	PROFILE_BY_ARRIVAL, /* For a profile in sequence. */
	PROFILE_BY_ARRIVAL_UNMERGED,
};

/* `threads` is a limit as workers_count() takes it. */
void profile_sort(struct profile *profile, enum profile_order order, unsigned threads);

/* Sorted stacks lie all over memory. For a walk that has reached `index`, this starts to fetch
 * where those further on part from their neighbours. */
static inline __attribute__((always_inline)) void profile_prefetch(const struct profile *profile,
								   size_t index)
{
	if (index + 24 >= profile->count)
		return;

	const struct stack *near = profile->stacks[index + 12];

	__builtin_prefetch(profile->stacks[index + 24]);
	__builtin_prefetch(&profile->stacks[index + 24]->depth);
	__builtin_prefetch(&near->frames[near->shared]);
}

#endif
