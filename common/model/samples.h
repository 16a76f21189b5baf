/* samples.h - when and in which thread each weight was met. A profile logs them under
 * WANTS_SAMPLES, from the readers that call tally_add_sample(). A zeroed log is empty. */
#ifndef COMMON_MODEL_SAMPLES_H
#define COMMON_MODEL_SAMPLES_H

#include "common/model/weight.h"
#include "common/tables/intern.h"

#define SAMPLE_NO_TIME UINT64_MAX

struct profile;

struct sample {
	weight_t weight;
	uint64_t time; /* In nanoseconds on the input's own clock, or SAMPLE_NO_TIME. */
	struct stack *stack; /* For its frames and metric; sorting may leave an equal. */
	uint32_t thread;
	/* For one that stands for a stretch of time, such as a wait: its nanoseconds. Else 0. */
	uint64_t length;
};

struct samples {
	struct sample *items;
	size_t count, capacity;
	uint64_t origin; /* From samples_sort() on: the first sample's time, dropped or not. */
	bool has_origin;
	struct intern threads; /* As they are shown: `nginx 812`. */
};

/* Gives a thread its id. `tid` is negative if unknown. For any thread, but it locks. */
uint32_t samples_thread(struct profile *profile, struct span name, int64_t tid);

/* Drops the samples of stacks that were dropped, and orders the rest by time. The order does not
 * depend on how threads raced. Call it after shaping. */
void samples_sort(struct profile *profile);

#endif
