#include "common/model/view/view.h"

#include "common/base/limits.h"
#include "common/model/stack-set.h"

struct stack *view_new_stack(struct view *view, size_t depth, uint32_t metric)
{
	return stack_new(&view->memory, depth, metric);
}

void view_number_stacks(const struct view *view)
{
	for (size_t i = 0; i < view->count; i++)
		view->stacks[i]->number = (uint32_t)i;
}

static struct stack *copy_stack(struct view *view, const struct stack *stack,
				const uint32_t *frames, size_t depth)
{
	struct stack *copy = view_new_stack(view, depth, stack->metric);

	*copy = *stack;
	copy->depth = (uint32_t)depth;
	memcpy(copy->frames, frames, depth * sizeof(*frames));
	return copy;
}

void view_add_stack(struct view *view, const struct path *path, weight_t weight)
{
	ARRAY_RESERVE(view->stacks, view->capacity, view->count + 1);
	view->stacks[view->count++] = copy_stack(view, &(struct stack){ .weight = weight },
						 path->frames, path->depth);
	view->total = weight_add(view->total, weight);
}

/* Leads each sample from its numbered stack to the one that has taken its place. */
static void follow_stacks(struct view *view)
{
	for (size_t i = 0; i < view->samples.count; i++)
		view->samples.items[i].stack = view->stacks[view->samples.items[i].stack->number];
}

void view_copy(struct view *copy, const struct view *view)
{
	*copy = *view;
	copy->memory = (struct arena){ 0 };
	copy->samples = (struct samples){ 0 };
	memset(&copy->metrics, 0, sizeof(copy->metrics));
	copy->stacks = alloc_resize(NULL, copy->capacity = view->count, sizeof(*copy->stacks));
	view_number_stacks(view);
	for (size_t i = 0; i < view->count; i++)
		copy->stacks[i] = copy_stack(copy, view->stacks[i], view->stacks[i]->frames,
					     view->stacks[i]->depth);
	LIST_APPEND(copy->metrics, view->metrics);
	LIST_APPEND(copy->samples, view->samples);
	follow_stacks(copy);
}

void view_release(struct view *view)
{
	free(view->stacks);
	free(view->samples.items);
	free(view->metrics.items);
	arena_release(&view->memory);
	*view = (struct view){ 0 };
}

void view_rewrite(struct view *view,
		  void (*rewrite)(void *context, const struct stack *stack, struct path *path),
		  void *context)
{
	struct path path = { 0 };

	for (size_t i = 0; i < view->count; i++) {
		struct stack *stack = view->stacks[i];

		stack->number = (uint32_t)i;
		path.depth = 0;
		rewrite(context, stack, &path);
		if (path.depth > stack->depth) {
			view->stacks[i] = copy_stack(view, stack, path.frames, path.depth);
		} else if (path.depth) {
			stack->depth = (uint32_t)path.depth;
			memcpy(stack->frames, path.frames, path.depth * sizeof(*path.frames));
		}
	}
	follow_stacks(view);
	path_release(&path);
}

void view_part_sides(struct view *view)
{
	for (size_t i = 0, count = view->count; i < count; i++) {
		struct stack *stack = view->stacks[i];

		stack->number = (uint32_t)i; /* Of the stack that is to have its weight before. */
		if (!stack->before || !stack->weight)
			continue;
		ARRAY_RESERVE(view->stacks, view->capacity, view->count + 1);
		view->stacks[view->count] = copy_stack(view, stack, stack->frames, stack->depth);
		view->stacks[view->count]->weight = stack->before = 0;
		stack->number = (uint32_t)view->count++;
	}
	for (size_t i = 0; i < view->samples.count; i++) {
		struct sample *sample = &view->samples.items[i];

		if (sample->is_before)
			sample->stack = view->stacks[sample->stack->number];
	}
}

static size_t count_calls(const struct profile *profile, const struct stack *stack)
{
	size_t calls = 0;

	for (size_t i = 0; i < stack->depth; i++)
		calls += profile_location(profile, stack->frames[i])->depth;
	return calls;
}

/* Without places, each call becomes its function at once. */
static void spell_out_inlined(void *context, const struct stack *stack, struct path *path)
{
	const struct profile *profile = context;

	for (size_t i = stack->depth; i-- > 0;) {
		for (uint32_t id = stack->frames[i]; id != NO_LOCATION;) {
			const struct location *location = profile_location(profile, id);

			path_push(path, profile->wants & WANTS_PLACES ? id : location->function);
			id = location->inlined_into;
		}
	}
	path_reverse(path, 0);
}

void view_set_origin(struct view *view)
{
	view->origin = SAMPLE_NO_TIME;
	for (size_t i = 0; i < view->samples.count; i++)
		if (view->samples.items[i].time < view->origin)
			view->origin = view->samples.items[i].time;
}

/* A view that borrows the profile's stacks and samples. */
static struct view view_over(struct profile *profile)
{
	return (struct view){
		.profile = profile,
		.holds = profile->wants,
		.stacks = profile->stacks.items,
		.count = profile->stacks.count,
		.capacity = profile->stacks.capacity,
		.samples = profile->samples,
		.total = profile->total,
		.total_before = profile->total_before,
	};
}

static bool complete(struct view *view, struct error *error)
{
	struct profile *profile = view->profile;

	LIST_APPEND(view->metrics, profile->metrics);
	for (size_t i = 0; i < view->metrics.count; i++)
		view->metrics.items[i].chosen = true;
	view_set_origin(view);
	if (!profile->locations.has_inlined)
		return true;
	for (size_t i = 0; i < view->count; i++)
		if (count_calls(profile, view->stacks[i]) > LIMIT_DEPTH)
			return error_set(error, LIMIT_DEPTH_MESSAGE);
	view_rewrite(view, spell_out_inlined, profile);
	return true;
}

bool view_open(struct view *view, struct profile *profile, struct error *error)
{
	struct view borrowed = view_over(profile);

	view_copy(view, &borrowed);
	return complete(view, error);
}

bool view_take(struct view *view, struct profile *profile, struct error *error)
{
	*view = view_over(profile);
	arena_adopt(&view->memory, &profile->memory);
	memset(&profile->stacks, 0, sizeof(profile->stacks));
	profile->samples = (struct samples){ 0 };
	table_release(&profile->merged_samples);
	stack_set_free(profile->set);
	profile->set = stack_set_new();
	profile->total = profile->total_before = 0;
	return complete(view, error);
}

static void add_to_totals(struct view *view, const struct stack *stack)
{
	if (!view_metric(view, stack)->chosen)
		return;
	view->total = weight_add(view->total, stack->weight);
	view->total_before = weight_add(view->total_before, stack->before);
}

bool view_check_totals(const struct view *view, struct error *error)
{
	return (view->total <= WEIGHT_MAX && view->total_before <= WEIGHT_MAX) ||
	       error_set(error, "overflow: the counts add up to more than 2^64 - 1, the limit");
}

void view_filter(struct view *view, bool (*keep)(void *context, struct stack *stack), void *context)
{
	struct samples *samples = &view->samples;
	size_t count = view->count, kept = 0;

	view->total = view->total_before = view->count = 0;
	for (size_t i = 0; i < count; i++) {
		struct stack *stack = view->stacks[i];

		if (!keep(context, stack)) {
			stack->depth = 0; /* Tells its samples. */
			continue;
		}
		if (stack->depth == 0)
			stack->frames[stack->depth++] = profile_name(view->profile,
								     SPAN(PROFILE_NO_STACK));
		view->stacks[view->count++] = stack;
		add_to_totals(view, stack);
	}
	if (view->count == count)
		return;
	for (size_t i = 0; i < samples->count; i++)
		if (samples->items[i].stack->depth)
			samples->items[kept++] = samples->items[i];
	samples->count = kept;
}

enum { SOME_DROPPED = 1 << 0, SOME_KEPT = 1 << 1 };

static bool is_left(void *fates, struct stack *stack)
{
	return stack->weight || stack->before ||
	       ((const unsigned char *)fates)[stack->number] != SOME_DROPPED;
}

void view_sift(struct view *view, bool (*keep)(void *context, struct sample *sample), void *context)
{
	unsigned char *fates = alloc_zeroed(view->count, 1); /* Of each stack's samples. */
	size_t kept = 0;

	view_number_stacks(view);
	for (size_t i = 0; i < view->samples.count; i++) {
		struct sample sample = view->samples.items[i];

		*sample_side(&sample) -= sample.weight;
		if (keep(context, &sample)) {
			*sample_side(&sample) += sample.weight;
			view->samples.items[kept++] = sample;
			fates[sample.stack->number] |= SOME_KEPT;
		} else {
			fates[sample.stack->number] |= SOME_DROPPED;
		}
	}
	view->samples.count = kept;
	view_filter(view, is_left, fates);
	free(fates);
}

struct narrower {
	struct view *view;
	uint32_t *narrowed; /* By location: the one to take its place, plus one. Or NULL. */
};

static bool narrow_stack(void *context, struct stack *stack)
{
	struct narrower *narrower = context;
	struct view *view = narrower->view;

	if (!(view->holds & WANTS_ALL_METRICS) && !view_metric(view, stack)->chosen)
		return false;
	for (size_t i = 0; narrower->narrowed && i < stack->depth; i++) {
		uint32_t id = stack->frames[i], *narrowed = &narrower->narrowed[id];

		if (!*narrowed)
			*narrowed = 1 + profile_add_frame(
						view->profile,
						frame_as_wanted(profile_frame(view->profile, id),
								view->holds));
		stack->frames[i] = *narrowed - 1;
	}
	return true;
}

void view_narrow(struct view *view, unsigned wants)
{
	unsigned lost = view->holds & ~wants;
	struct narrower narrower = { view, NULL };

	view->holds &= wants;
	if (!(view->holds & WANTS_SAMPLES))
		view->samples.count = 0;
	/* Only with addresses does it matter which call was inlined into which. */
	if (lost & (WANTS_PLACES | WANTS_ADDRESSES | WANTS_SOURCE) ||
	    (view->holds & WANTS_PLACES && !(wants & WANTS_ADDRESSES) &&
	     view->profile->locations.has_inlined))
		narrower.narrowed = alloc_zeroed(view_locations(view), sizeof(uint32_t));
	if (narrower.narrowed || lost & WANTS_ALL_METRICS)
		view_filter(view, narrow_stack, &narrower);
	free(narrower.narrowed);
}
