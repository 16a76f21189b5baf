#include "common/tables/durations.h"

#include "common/base/alloc.h"

struct bucket {
	uint64_t time, calls;
};

void durations_add(struct durations *durations, uint64_t time, uint64_t calls)
{
	uint64_t unit = 1;

	if (time > durations->longest)
		durations->longest = time;
	while (time / unit >= 1000)
		unit *= 10;
	time -= time % unit;

	struct bucket *bucket = dict_add(&durations->buckets, DICT_KEY(time), sizeof(*bucket));

	*bucket = (struct bucket){ time, bucket->calls + calls };
	durations->calls += calls;
}

static int by_time(const void *a, const void *b)
{
	return ORDER(((const struct bucket *)a)->time, ((const struct bucket *)b)->time);
}

uint64_t durations_median(struct durations *durations)
{
	size_t count = durations->buckets.count, at = 0;
	struct bucket *sorted = alloc_zeroed(count, sizeof(*sorted));

	for (size_t i = 0; i < count; i++)
		sorted[i] = *(const struct bucket *)durations->buckets.items[i];
	qsort(sorted, count, sizeof(*sorted), by_time);
	for (uint64_t below = (durations->calls - 1) / 2; below >= sorted[at].calls; at++)
		below -= sorted[at].calls;

	uint64_t median = sorted[at].time;

	free(sorted);
	return median;
}

void durations_release(struct durations *durations)
{
	dict_release(&durations->buckets);
}
