#include "common/model/profile.h"

#include "common/base/limits.h"
#include "common/base/workers.h"
#include "common/model/path.h"
#include "common/model/stack-set.h"

/* Where the frames that a name stands for lie within one shared path. */
struct run {
	size_t start, length;
};

struct profile *profile_new(void)
{
	struct profile *profile = alloc_zeroed(1, sizeof(*profile));

	profile->set = stack_set_new();
	workers_init_lock(&profile->lock);
	return profile;
}

void profile_free(struct profile *profile)
{
	if (!profile)
		return;
	stack_set_free(profile->set);
	intern_release(&profile->names);
	arena_release(&profile->memory);
	pthread_mutex_destroy(&profile->lock);
	free(profile->stacks);
	free(profile);
}

uint32_t profile_name(struct profile *profile, struct span name)
{
	pthread_mutex_lock(&profile->lock);
	uint32_t id = intern_add(&profile->names, name);
	pthread_mutex_unlock(&profile->lock);
	return id;
}

static bool has_runs(const struct profile *profile)
{
	for (uint32_t name = 0; name < profile->names.count; name++)
		if (span_has(profile_text(profile, name), ';'))
			return true;
	return false;
}

static struct run *split_names(struct profile *profile, struct path *parts)
{
	size_t count = profile->names.count;
	struct run *runs = alloc_zeroed(count, sizeof(*runs));

	for (uint32_t name = 0; name < count; name++) {
		struct span rest = profile_text(profile, name);

		runs[name].start = parts->depth;
		while (span_has(rest, ';'))
			path_push(parts, profile_name(profile, span_split(&rest, ';')));
		path_push(parts, profile_name(profile, rest));
		runs[name].length = parts->depth - runs[name].start;
	}
	return runs;
}

static bool spell_out(struct profile *profile, struct stack **slot, const struct run *runs,
		      const struct path *parts)
{
	const struct stack *old = *slot;
	size_t depth = 0;

	for (size_t i = 0; i < old->depth; i++)
		depth += runs[old->frames[i]].length;
	if (depth == old->depth || depth > LIMIT_DEPTH)
		return depth <= LIMIT_DEPTH;

	struct stack *stack = stack_new(&profile->memory, depth, old->group);
	uint32_t *next = stack->frames;

	stack->weight = old->weight;
	stack->before = old->before;
	for (size_t i = 0; i < old->depth; i++) {
		struct run run = runs[old->frames[i]];

		next = mempcpy(next, parts->frames + run.start, run.length * sizeof(*next));
	}
	*slot = stack;
	return true;
}

static bool spell_out_runs(struct profile *profile)
{
	struct path parts = { 0 };
	struct run *runs = split_names(profile, &parts);
	bool ok = true;

	for (size_t i = 0; ok && i < profile->count; i++)
		ok = spell_out(profile, &profile->stacks[i], runs, &parts);
	free(runs);
	path_release(&parts);
	return ok;
}

bool profile_seal(struct profile *profile, struct error *error)
{
	stack_set_free(profile->set);
	profile->set = NULL;
	return !has_runs(profile) || spell_out_runs(profile) ||
	       error_set(error, LIMIT_DEPTH_MESSAGE);
}

void profile_filter(struct profile *profile, bool (*keep)(void *context, struct stack *stack),
		    void *context)
{
	size_t kept = 0;

	profile->total = profile->total_before = 0;
	for (size_t i = 0; i < profile->count; i++) {
		struct stack *stack = profile->stacks[i];

		if (!keep(context, stack))
			continue;
		if (stack->depth == 0)
			stack->frames[stack->depth++] = profile_name(profile,
								     SPAN(PROFILE_NO_STACK));
		profile->total = weight_add(profile->total, stack->weight);
		profile->total_before = weight_add(profile->total_before, stack->before);
		profile->stacks[kept++] = stack;
	}
	profile->count = kept;
}

bool profile_check_totals(const struct profile *profile, struct error *error)
{
	return (profile->total <= WEIGHT_MAX && profile->total_before <= WEIGHT_MAX) ||
	       error_set(error, "overflow: the counts add up to more than 2^64 - 1, the limit");
}
