/* view.h - a profile's stacks and samples as one output is to have them.
 *
 * Choosing a metric, shaping and sorting are all done to a view, and leave its profile as it was.
 * So outputs can be written in any order, each from its own view, and also while the profile grows.
 * A view belongs to one thread at a time, and may add to the tables of its profile, which must
 * outlive it. Each frame of its stacks is one call: inlined ones have been spelled out. */
#ifndef COMMON_MODEL_VIEW_VIEW_H
#define COMMON_MODEL_VIEW_VIEW_H

#include "common/base/error.h"
#include "common/model/path.h"
#include "common/model/profile.h"

/* A zeroed one may be released. */
struct view {
	struct profile *profile;
	unsigned holds; /* As a profile's `wants`. Only with WANTS_ALL_METRICS are some not chosen.
			 */
	struct stack **stacks;
	size_t count, capacity;
	struct samples samples;
	uint64_t origin; /* The time of the first sample, dropped or not; or SAMPLE_NO_TIME. */
	LIST_OF(struct metric) metrics;
	weight_t total, total_before; /* Of the chosen metrics. */
	struct unit unit; /* Likewise. */
	bool differential;
	struct arena memory;
};

/* Both need every tally to be closed, and fail for a stack that inlined calls make too deep. All
 * metrics are chosen, and the unit is not known. The second spares the copy: it leaves the profile
 * its tables, but no stacks and no samples. */
bool view_open(struct view *view, struct profile *profile, struct error *error);
bool view_take(struct view *view, struct profile *profile, struct error *error);

void view_copy(struct view *copy, const struct view *view);
void view_release(struct view *view);

/* Drops the places, samples and metrics that are not among `wants`. */
void view_narrow(struct view *view, unsigned wants);

/* Keeps the stacks that `keep` accepts, in their order, and their samples. It may change a stack,
 * though never deepen it. One left without a frame becomes PROFILE_NO_STACK. */
void view_filter(struct view *view, bool (*keep)(void *context, struct stack *stack),
		 void *context);

/* Gives each stack the frames that `rewrite` puts on an empty path, which must be some. */
void view_rewrite(struct view *view,
		  void (*rewrite)(void *context, const struct stack *stack, struct path *path),
		  void *context);

/* Keeps the samples that `keep` accepts, which may lessen their weights. A stack loses what its
 * samples lose, and goes when that leaves it with no weight and no sample. */
void view_sift(struct view *view, bool (*keep)(void *context, struct sample *sample),
	       void *context);

/* Makes two of each stack that has weight on both sides of a difference, one for each side. */
void view_part_sides(struct view *view);

/* A stack of no weight in the view's memory, whose frames are still to be filled in. */
struct stack *view_new_stack(struct view *view, size_t depth, uint32_t metric);

/* Adds a stack of PLAIN_METRIC with no samples, and merges it with none. It must have frames. */
void view_add_stack(struct view *view, const struct path *path, weight_t weight);

/* Sets each stack's `number`, by which a sample finds what the caller keeps for its stack. */
void view_number_stacks(const struct view *view);

/* Makes the earliest sample that is left the origin. */
void view_set_origin(struct view *view);

/* Fails if a total is past WEIGHT_MAX. Where it succeeds, every sum of weights is exact. */
bool view_check_totals(const struct view *view, struct error *error);

static inline const struct metric *view_metric(const struct view *view, const struct stack *stack)
{
	return &view->metrics.items[stack->metric];
}

/* The frames' ids are below this. */
static inline size_t view_locations(const struct view *view)
{
	return view->profile->locations.count;
}

/* The side of its stack that a sample is a part of. */
static inline weight_t *sample_side(const struct sample *sample)
{
	return sample->is_before ? &sample->stack->before : &sample->stack->weight;
}

#endif
