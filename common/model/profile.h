/* profile.h - the model behind every tool: stacks as vectors of frame ids, with exact weights.
 *
 * A profile goes through three stages:
 *   1. Threads add frames, and stacks through a tally each (tally.h).
 *   2. After profile_seal(), one thread may choose metrics, filter it and shape it (shape.h).
 *   3. profile_sort() (sort.h) orders the stacks and merges the equal ones.
 *
 * Ids depend on how the threads raced, so they must never decide an order or reach the output. */
#ifndef COMMON_MODEL_PROFILE_H
#define COMMON_MODEL_PROFILE_H

#include <pthread.h>

#include "common/base/error.h"
#include "common/model/frame.h"
#include "common/model/samples.h"
#include "common/tables/intern.h"

#define PROFILE_NO_STACK "[no stack]"

struct stack {
	weight_t weight; /* In a differential profile, the weight after. */
	weight_t before;
	uint32_t metric; /* A small number that the reader gives. Each metric has its own stacks. */
	uint32_t shared; /* Once sorted: the leading frames that the previous stack has too. */
	uint32_t depth; /* 0 only once the stack has been dropped. */
	uint32_t frames[]; /* The root first. */
};

/* What a weight measures: an event of perf's, a map of bpftrace's. */
struct metric {
	const char *name;
	const char *unit; /* Such as "samples", "ns", "us", "bytes" or "cycles"; NULL if unknown. */
	bool chosen;
};

/* What is kept only if a writer asks for it, so that folding does not pay for it. */
enum { WANTS_SAMPLES = 1 << 0, WANTS_PLACES = 1 << 1, WANTS_ALL_METRICS = 1 << 2 };

struct profile {
	/* Set these two before adding. */
	unsigned wants;
	bool in_sequence; /* Keeps every stack as it arrives, unmerged. Takes a single tally. */

	struct stack **stacks; /* Of the chosen metrics. */
	size_t count;
	weight_t total, total_before; /* Kept up to date from profile_seal() on. */
	const char *unit; /* Of these weights, as in a metric. */
	bool differential;
	struct intern names; /* The frames' spellings (frame.h), of which some may be unused. */
	struct metric *metrics; /* By number; none unless the reader describes them. */
	size_t metric_count;
	struct stack **aside; /* The other metrics' stacks, under WANTS_ALL_METRICS. */
	size_t aside_count;
	struct samples samples;

	/* Private. */
	size_t capacity, metric_capacity;
	struct arena memory;
	struct stack_set *set;
	pthread_mutex_t lock;
};

struct profile *profile_new(void);
void profile_free(struct profile *profile); /* Accepts NULL. */

/* Both give a frame its id. Threads may call them at the same time, but they lock: put a memo
 * (memo.h) in front. The first takes a spelling, or a run, which profile_seal() takes apart. */
uint32_t profile_name(struct profile *profile, struct span spelling);
uint32_t profile_add_frame(struct profile *profile, struct frame frame);

/* The frame without its place, unless that is wanted. */
static inline struct frame profile_kept_of(const struct profile *profile, struct frame frame)
{
	return profile->wants & WANTS_PLACES ?
		       frame :
		       (struct frame){ .name = frame.name, .kind = frame.kind };
}

/* A frame's spelling, valid until profile_free(). Not while another thread may add frames. */
static inline struct span profile_text(const struct profile *profile, uint32_t frame)
{
	return profile->names.texts[frame];
}

/* Ends the adding; every tally must be closed. Fails if a run made a stack too deep. */
bool profile_seal(struct profile *profile, struct error *error);

/* Describes the metrics in the order of their numbers. The texts are copied. */
void profile_add_metric(struct profile *profile, struct span name, const char *unit, bool chosen);

/* Once all are described, leaves only the stacks of the chosen ones, and sets the unit. */
void profile_choose_metrics(struct profile *profile);
void profile_drop_aside(struct profile *profile);

/* Keeps the stacks that `keep` accepts, in their order, also among those set aside. It may change
 * a stack, though never deepen it. One left without a frame becomes PROFILE_NO_STACK. */
void profile_filter(struct profile *profile, bool (*keep)(void *context, struct stack *stack),
		    void *context);

/* Makes one frame of each function, as a graph and a folded file need. */
void profile_forget_places(struct profile *profile);

/* Lists more stacks, whose weights come to these totals. Their memory must become the profile's. */
void profile_append(struct profile *profile, struct stack *const *stacks, size_t count,
		    weight_t total_before, weight_t total);

/* Moves the stacks and samples of one sealed profile to another, and frees it. Their weights are
 * summed by the sort. Only the chosen metrics of each are kept. */
void profile_absorb(struct profile *profile, struct profile *other);

/* Fails if a total is past WEIGHT_MAX. Where it succeeds, every sum of weights is exact. */
bool profile_check_totals(const struct profile *profile, struct error *error);

#endif
