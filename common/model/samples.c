#include "common/model/samples.h"

#include <inttypes.h>

#include "common/model/profile.h"

uint32_t samples_thread(struct profile *profile, struct span name, int64_t tid)
{
	struct buffer text = { 0 };

	buffer_add_replacing(&text, name, '\n', ' ');
	if (tid >= 0)
		buffer_printf(&text, "%s%" PRId64, name.len ? " " : "", tid);
	pthread_mutex_lock(&profile->lock);
	uint32_t thread = intern_add(&profile->samples.threads, buffer_span(&text));
	pthread_mutex_unlock(&profile->lock);
	buffer_release(&text);
	return thread;
}

static int by_time(const void *left, const void *right, void *context)
{
	const struct profile *profile = context;
	const struct span *threads = profile->samples.threads.texts;
	const struct sample *a = left, *b = right;
	int order = a->time != b->time ? ORDER(a->time, b->time) :
					 span_compare(threads[a->thread], threads[b->thread]);

	for (size_t i = 0; !order && i < a->stack->depth && i < b->stack->depth; i++)
		order = span_compare(profile_text(profile, a->stack->frames[i]),
				     profile_text(profile, b->stack->frames[i]));
	order = order ? order : ORDER(a->stack->depth, b->stack->depth);
	return order ? order : ORDER(a->weight, b->weight);
}

void samples_sort(struct profile *profile)
{
	struct samples *samples = &profile->samples;
	size_t kept = 0;

	if (!samples->has_origin)
		samples->origin = SAMPLE_NO_TIME;
	samples->has_origin = true;
	for (size_t i = 0; i < samples->count; i++) {
		if (samples->items[i].time < samples->origin)
			samples->origin = samples->items[i].time;
		if (samples->items[i].stack->depth)
			samples->items[kept++] = samples->items[i];
	}
	samples->count = kept;
	if (kept)
		qsort_r(samples->items, kept, sizeof(*samples->items), by_time, profile);
}
