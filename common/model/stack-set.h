/* stack-set.h - the distinct stacks of a profile that is being filled. Private to the model.
 *
 * All threads share the set, so memory does not grow with their number. It is cut into shards
 * by hash, each with its own lock, so that they seldom wait for each other. */
#ifndef COMMON_MODEL_STACK_SET_H
#define COMMON_MODEL_STACK_SET_H

#include "common/model/profile.h"

struct stack_key {
	const uint32_t *frames;
	uint32_t depth, metric;
	uint64_t hash;
};

/* A stack of no weight, whose frames are still to be filled in. */
struct stack *stack_new(struct arena *memory, size_t depth, uint32_t metric);

struct stack *stack_from_key(struct arena *memory, const struct stack_key *key);

struct stack_set *stack_set_new(void);
void stack_set_free(struct stack_set *set); /* Accepts NULL. The stacks stay. */

/* Starts to fetch what stack_set_add() will need for this hash. */
void stack_set_prefetch(const struct stack_set *set, uint64_t hash);

/* Adds the weights to the stack with this key. *created tells whether `memory` had to supply it. */
struct stack *stack_set_add(struct stack_set *set, const struct stack_key *key, weight_t before,
			    weight_t weight, struct arena *memory, bool *created);

/* Adds the weights to a stack that is already in the set under this hash. */
void stack_set_add_to(struct stack_set *set, struct stack *stack, uint64_t hash, weight_t before,
		      weight_t weight);

#endif
