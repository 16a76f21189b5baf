/* durations.h - how long many calls took, to three digits, in little memory. It starts zeroed. */
#ifndef COMMON_TABLES_DURATIONS_H
#define COMMON_TABLES_DURATIONS_H

#include "common/tables/dict.h"

/* Times are in nanoseconds. */
struct durations {
	uint64_t calls, longest;
	uint64_t slow; /* How many were over the user's limit. Whoever adds them counts these. */
	struct dict buckets;
};

void durations_add(struct durations *durations, uint64_t time, uint64_t calls);

/* Of two in the middle, the lower. There must be a call. */
uint64_t durations_median(struct durations *durations);

void durations_release(struct durations *durations);

#endif
