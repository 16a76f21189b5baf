#include "common/model/stack-set.h"

#include <stdalign.h>

#include "common/base/alloc.h"
#include "common/base/workers.h"

#define SHARD_BITS 7

struct shard {
	alignas(CACHE_LINE) pthread_mutex_t lock;
	struct table index;
	struct stack **stacks;
	size_t capacity;
};

/* Where a shard's index lately was, to be read without its lock. It serves only to prefetch. */
struct hint {
	_Atomic uintptr_t slots;
	atomic_size_t size;
};

struct stack_set {
	struct hint hints[1 << SHARD_BITS];
	struct shard shards[1 << SHARD_BITS];
};

struct stack *stack_new(struct arena *memory, size_t depth, uint32_t metric)
{
	struct stack *stack = arena_alloc(memory, sizeof(*stack) + depth * sizeof(*stack->frames));

	*stack = (struct stack){ .depth = (uint32_t)depth, .metric = metric };
	return stack;
}

struct stack *stack_from_key(struct arena *memory, const struct stack_key *key)
{
	struct stack *stack = stack_new(memory, key->depth, key->metric);

	memcpy(stack->frames, key->frames, key->depth * sizeof(*key->frames));
	return stack;
}

struct stack_set *stack_set_new(void)
{
	struct stack_set *set = alloc_aligned(sizeof(*set));

	memset(set, 0, sizeof(*set));
	for (size_t i = 0; i < COUNT_OF(set->shards); i++)
		thread_init_brief_lock(&set->shards[i].lock);
	return set;
}

void stack_set_free(struct stack_set *set)
{
	if (!set)
		return;
	for (size_t i = 0; i < COUNT_OF(set->shards); i++) {
		pthread_mutex_destroy(&set->shards[i].lock);
		table_release(&set->shards[i].index);
		free(set->shards[i].stacks);
	}
	free(set);
}

static size_t shard_of(uint64_t hash)
{
	return hash >> (64 - SHARD_BITS);
}

void stack_set_prefetch(const struct stack_set *set, uint64_t hash)
{
	const struct hint *hint = &set->hints[shard_of(hash)];
	size_t slot = (uint32_t)hash & (hint->size - 1);

	__builtin_prefetch(&set->shards[shard_of(hash)], 1);
	// NOLINTNEXTLINE(performance-no-int-to-ptr): the index may have been freed since.
	__builtin_prefetch((const void *)(hint->slots + slot * sizeof(struct table_slot)), 1);
}

static void update_hint(struct hint *hint, const struct table *index)
{
	if (hint->size == index->size)
		return;
	hint->slots = (uintptr_t)index->slots;
	hint->size = index->size;
}

static struct shard *lock_shard(struct stack_set *set, uint64_t hash)
{
	struct shard *shard = &set->shards[shard_of(hash)];

	pthread_mutex_lock(&shard->lock);
	return shard;
}

static bool stack_has_key(const struct stack *stack, const struct stack_key *key)
{
	return stack->depth == key->depth && stack->metric == key->metric &&
	       memcmp(stack->frames, key->frames, key->depth * sizeof(*key->frames)) == 0;
}

static void add_weights(struct stack *stack, weight_t before, weight_t weight)
{
	stack->before = weight_add(stack->before, before);
	stack->weight = weight_add(stack->weight, weight);
}

struct stack *stack_set_add(struct stack_set *set, const struct stack_key *key, weight_t before,
			    weight_t weight, struct arena *memory, bool *created)
{
	struct shard *shard = lock_shard(set, key->hash);
	struct table_probe probe = table_probe(&shard->index, key->hash);
	struct stack *stack = NULL;

	for (uint32_t index; !stack && table_next(&probe, &index);)
		if (stack_has_key(shard->stacks[index], key))
			stack = shard->stacks[index];
	*created = !stack;
	if (!stack) {
		size_t index = shard->index.count;

		ARRAY_RESERVE(shard->stacks, shard->capacity, index + 1);
		stack = shard->stacks[index] = stack_from_key(memory, key);
		table_insert(&shard->index, &probe, index);
		update_hint(&set->hints[shard_of(key->hash)], &shard->index);
	}
	add_weights(stack, before, weight);
	pthread_mutex_unlock(&shard->lock);
	return stack;
}

void stack_set_add_to(struct stack_set *set, struct stack *stack, uint64_t hash, weight_t before,
		      weight_t weight)
{
	struct shard *shard = lock_shard(set, hash);

	add_weights(stack, before, weight);
	pthread_mutex_unlock(&shard->lock);
}
