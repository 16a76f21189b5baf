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
	intern_release(&profile->samples.threads);
	free(profile->samples.items);
	free(profile->metrics);
	free(profile->aside);
	free(profile->stacks);
	free(profile);
}

uint32_t profile_name(struct profile *profile, struct span spelling)
{
	pthread_mutex_lock(&profile->lock);
	uint32_t id = intern_add(&profile->names, spelling);
	pthread_mutex_unlock(&profile->lock);
	return id;
}

uint32_t profile_add_frame(struct profile *profile, struct frame frame)
{
	struct buffer spelling = { 0 };

	frame_spell(&spelling, profile_kept_of(profile, frame));
	uint32_t id = profile_name(profile, buffer_span(&spelling));
	buffer_release(&spelling);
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
			path_push(parts, profile_name(profile, frame_take(&rest)));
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

	struct stack *stack = stack_new(&profile->memory, depth, old->metric);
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

	for (size_t i = 0; ok && i < profile->count; i++) {
		profile->stacks[i]->shared = (uint32_t)i; /* Leads its samples to its successor. */
		ok = spell_out(profile, &profile->stacks[i], runs, &parts);
	}
	for (size_t i = 0; ok && i < profile->samples.count; i++)
		profile->samples.items[i].stack =
			profile->stacks[profile->samples.items[i].stack->shared];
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

static const char *keep_string(struct profile *profile, struct span text)
{
	char *copy = arena_alloc(&profile->memory, text.len + 1);

	*(char *)mempcpy(copy, text.ptr, text.len) = '\0';
	return copy;
}

void profile_add_metric(struct profile *profile, struct span name, const char *unit, bool chosen)
{
	ARRAY_RESERVE(profile->metrics, profile->metric_capacity, profile->metric_count + 1);
	profile->metrics[profile->metric_count++] =
		(struct metric){ keep_string(profile, name),
				 unit ? keep_string(profile, span_of(unit)) : NULL, chosen };
}

static const char *common_unit(const char *a, const char *b)
{
	return a && b && strcmp(a, b) == 0 ? a : NULL;
}

static void add_totals(struct profile *profile)
{
	profile->total = profile->total_before = 0;
	for (size_t i = 0; i < profile->count; i++) {
		profile->total = weight_add(profile->total, profile->stacks[i]->weight);
		profile->total_before = weight_add(profile->total_before,
						   profile->stacks[i]->before);
	}
}

void profile_choose_metrics(struct profile *profile)
{
	size_t chosen = 0, kept = 0;

	for (size_t i = 0; i < profile->metric_count; i++)
		if (profile->metrics[i].chosen)
			profile->unit = chosen++ ? common_unit(profile->unit,
							       profile->metrics[i].unit) :
						   profile->metrics[i].unit;
	if (chosen == profile->metric_count)
		return;
	if (profile->wants & WANTS_ALL_METRICS)
		profile->aside = alloc_resize(NULL, profile->count, sizeof(*profile->aside));
	for (size_t i = 0; i < profile->count; i++) {
		struct stack *stack = profile->stacks[i];

		if (profile->metrics[stack->metric].chosen)
			profile->stacks[kept++] = stack;
		else if (profile->aside)
			profile->aside[profile->aside_count++] = stack;
		else
			stack->depth = 0;
	}
	profile->count = kept;
	add_totals(profile);
}

static size_t filter(struct profile *profile, struct stack **stacks, size_t count,
		     bool (*keep)(void *context, struct stack *stack), void *context)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		struct stack *stack = stacks[i];

		if (!keep(context, stack)) {
			stack->depth = 0;
			continue;
		}
		if (stack->depth == 0)
			stack->frames[stack->depth++] = profile_name(profile,
								     SPAN(PROFILE_NO_STACK));
		stacks[kept++] = stack;
	}
	return kept;
}

void profile_filter(struct profile *profile, bool (*keep)(void *context, struct stack *stack),
		    void *context)
{
	profile->count = filter(profile, profile->stacks, profile->count, keep, context);
	profile->aside_count = filter(profile, profile->aside, profile->aside_count, keep, context);
	add_totals(profile);
}

static bool renumber(void *ids, struct stack *stack)
{
	for (size_t i = 0; i < stack->depth; i++)
		stack->frames[i] = ((const uint32_t *)ids)[stack->frames[i]];
	return true;
}

/* Gives the stacks of `from` the ids that their frames have in `to`. */
static void translate(struct profile *from, struct profile *to)
{
	size_t count = from->names.count;
	uint32_t *ids = alloc_resize(NULL, count, sizeof(*ids));

	for (uint32_t id = 0; id < count; id++) {
		struct span text = profile_text(from, id);

		ids[id] = intern_add(&to->names, from == to ? frame_without_place(text) : text);
	}
	profile_filter(from, renumber, ids);
	free(ids);
}

void profile_forget_places(struct profile *profile)
{
	if (profile->wants & WANTS_PLACES)
		translate(profile, profile);
	profile->wants &= ~WANTS_PLACES;
}

void profile_drop_aside(struct profile *profile)
{
	while (profile->aside_count)
		profile->aside[--profile->aside_count]->depth = 0;
}

static void forget_metrics(struct profile *profile)
{
	profile_drop_aside(profile);
	profile->metric_count = 0;
}

void profile_append(struct profile *profile, struct stack *const *stacks, size_t count,
		    weight_t total_before, weight_t total)
{
	ARRAY_RESERVE(profile->stacks, profile->capacity, profile->count + count);
	for (size_t i = 0; i < count; i++)
		profile->stacks[profile->count++] = stacks[i];
	profile->total_before = weight_add(profile->total_before, total_before);
	profile->total = weight_add(profile->total, total);
}

void profile_absorb(struct profile *profile, struct profile *other)
{
	struct samples *samples = &profile->samples;

	forget_metrics(profile);
	forget_metrics(other);
	translate(other, profile);
	if (other->count)
		profile->unit = profile->count ? common_unit(profile->unit, other->unit) :
						 other->unit;
	profile_append(profile, other->stacks, other->count, other->total_before, other->total);
	ARRAY_RESERVE(samples->items, samples->capacity, samples->count + other->samples.count);
	for (size_t i = 0; i < other->samples.count; i++) {
		struct sample sample = other->samples.items[i];

		sample.thread = intern_add(&samples->threads,
					   other->samples.threads.texts[sample.thread]);
		samples->items[samples->count++] = sample;
	}
	arena_adopt(&profile->memory, &other->memory);
	profile_free(other);
}

bool profile_check_totals(const struct profile *profile, struct error *error)
{
	return (profile->total <= WEIGHT_MAX && profile->total_before <= WEIGHT_MAX) ||
	       error_set(error, "overflow: the counts add up to more than 2^64 - 1, the limit");
}
