#include "formats/jfr/allocations.h"

/* A number of bytes that an event told at some time. */
struct reading {
	uint64_t time, bytes;
	bool exists;
};

struct thread {
	struct reading first_sample, first_count, last_count;
	uint64_t sampled_later; /* The weight of its other samples. */
};

static struct reading reading_of(const struct jfr_record *event, enum jfr_role role)
{
	uint64_t bytes = jfr_number(event, role);

	return (struct reading){ jfr_number(event, JFR_START_TIME), bytes > INT64_MAX ? 0 : bytes,
				 true };
}

static struct thread *thread_of(struct jfr_allocations *all, const struct jfr_record *event)
{
	uint64_t key = jfr_key(event, JFR_THREAD);

	return dict_add(&all->threads, DICT_KEY(key), sizeof(struct thread));
}

void jfr_allocations_note_sample(struct jfr_allocations *all, const struct jfr_record *sample)
{
	struct thread *thread = thread_of(all, sample);
	struct reading later = reading_of(sample, JFR_WEIGHT), first = thread->first_sample;

	if (!first.exists || later.time < first.time) {
		thread->first_sample = later;
		later = first;
	}
	thread->sampled_later += later.bytes;
	all->heaviest = later.bytes > all->heaviest ? later.bytes : all->heaviest;
}

void jfr_allocations_note_count(struct jfr_allocations *all, const struct jfr_record *statistics)
{
	struct thread *thread = thread_of(all, statistics);
	struct reading count = reading_of(statistics, JFR_ALLOCATED);

	if (!thread->first_count.exists || count.time < thread->first_count.time)
		thread->first_count = count;
	if (count.time >= thread->last_count.time)
		thread->last_count = count;
	if (!all->has_counts || count.time < all->first_count)
		all->first_count = count.time;
	if (count.time > all->last_count)
		all->last_count = count.time;
	all->has_counts = true;
}

/* JDK 17 reads the clock anew for each thread, so the counts of one round differ in their times. */
static bool was_counted_at_start(const struct jfr_allocations *all, const struct thread *thread)
{
	struct reading count = thread->first_count;

	return count.exists && (count.time <= thread->first_sample.time ||
				count.time - all->first_count <= all->last_count - count.time);
}

/* What the counts leave for a thread's first sample. Without them, it is like any other. */
static uint64_t most_for_first(const struct jfr_allocations *all, const struct thread *thread)
{
	uint64_t known = thread->first_count.bytes + thread->sampled_later;

	if (thread->last_count.time == thread->first_count.time)
		return all->heaviest || all->has_counts ? all->heaviest : UINT64_MAX;
	return thread->last_count.bytes > known ? thread->last_count.bytes - known : 0;
}

uint64_t jfr_allocations_weigh(const struct jfr_allocations *all, const struct jfr_record *sample)
{
	uint64_t key = jfr_key(sample, JFR_THREAD);
	const struct thread *thread = dict_find(&all->threads, DICT_KEY(key));
	struct reading reading = reading_of(sample, JFR_WEIGHT);

	if (!thread || reading.time != thread->first_sample.time ||
	    reading.bytes != thread->first_sample.bytes)
		return reading.bytes;

	bool is_counted = was_counted_at_start(all, thread);
	bool is_young = all->has_counts && !is_counted;
	uint64_t before = thread->first_count.bytes, most = most_for_first(all, thread);

	if (is_young || reading.bytes <= most)
		return reading.bytes;
	/* After an earlier recording, it carries only what came since that one's last sample. */
	return is_counted && reading.bytes >= before ? reading.bytes - before : most;
}

void jfr_allocations_release(struct jfr_allocations *all)
{
	dict_release(&all->threads);
}
