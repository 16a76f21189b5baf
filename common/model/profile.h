/* profile.h - the model behind every tool: stacks as vectors of name ids, with exact weights.
 *
 * A profile goes through three stages:
 *   1. Threads add names with profile_name(), and stacks through a tally each (tally.h).
 *   2. After profile_seal(), one thread may filter and shape it (shape.h).
 *   3. profile_sort() (sort.h) orders the stacks and merges the equal ones.
 *
 * Ids depend on how the threads raced, so they must never decide an order or reach the output. */
#ifndef COMMON_MODEL_PROFILE_H
#define COMMON_MODEL_PROFILE_H

#include <pthread.h>

#include "common/base/error.h"
#include "common/model/weight.h"
#include "common/tables/intern.h"

#define PROFILE_NO_STACK "[no stack]"

struct stack {
	weight_t weight; /* In a differential profile, the weight after. */
	weight_t before;
	uint32_t group; /* Keeps apart what may be dropped later: another event, another map. */
	uint32_t shared; /* Once sorted: the leading frames that the previous stack has too. */
	uint32_t depth; /* Never 0. */
	uint32_t frames[]; /* The root first. */
};

struct profile {
	struct stack **stacks;
	size_t count;
	struct intern names; /* May hold names that no stack uses. */
	weight_t total, total_before; /* Kept up to date from profile_seal() on. */
	bool differential;
	/* Set before adding to keep every stack as it arrives, unmerged. Takes a single tally. */
	bool in_sequence;

	/* Private. */
	size_t capacity;
	struct arena memory;
	struct stack_set *set;
	pthread_mutex_t lock;
};

struct profile *profile_new(void);
void profile_free(struct profile *profile); /* Accepts NULL. */

/* Threads may call it at the same time, but it locks: put a memo (memo.h) in front of it.
 * A name that holds ';' stands for a run of frames, root first, which profile_seal() spells out. */
uint32_t profile_name(struct profile *profile, struct span name);

/* Not while another thread may add names. The bytes stay valid until profile_free(). */
static inline struct span profile_text(const struct profile *profile, uint32_t name)
{
	return profile->names.texts[name];
}

/* Ends the adding; every tally must be closed. Fails if a run made a stack too deep. */
bool profile_seal(struct profile *profile, struct error *error);

/* Keeps the stacks that `keep` accepts, in their order. It may also change a stack, though never
 * deepen it. One left without a frame becomes PROFILE_NO_STACK. */
void profile_filter(struct profile *profile, bool (*keep)(void *context, struct stack *stack),
		    void *context);

/* Fails if a total is past WEIGHT_MAX. Where it succeeds, every sum of weights is exact. */
bool profile_check_totals(const struct profile *profile, struct error *error);

#endif
