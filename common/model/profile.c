#include "common/model/profile.h"

#include <inttypes.h>

#include "common/base/workers.h"
#include "common/cli/pattern.h"
#include "common/model/path.h"
#include "common/model/stack-set.h"

struct profile *profile_new(void)
{
	struct profile *profile = alloc_zeroed(1, sizeof(*profile));

	profile->set = stack_set_new();
	thread_init_brief_lock(&profile->lock);
	profile_add_labels(profile, NULL, 0);
	profile_add_metric(profile, (struct metric){ .name = "" });
	return profile;
}

void profile_free(struct profile *profile)
{
	if (!profile)
		return;
	stack_set_free(profile->set);
	locations_release(&profile->locations);
	labels_release(&profile->labels);
	intern_release(&profile->metric_keys);
	table_release(&profile->merged_samples);
	arena_release(&profile->memory);
	pthread_mutex_destroy(&profile->lock);
	free(profile->facts.recorded.items);
	free(profile->facts.period_type);
	free(profile->facts.period_unit);
	free(profile->samples.items);
	free(profile->metrics.items);
	free(profile->stacks.items);
	free(profile);
}

struct frame frame_as_wanted(struct frame frame, unsigned wants)
{
	struct frame kept = { .name = frame.name, .kind = frame.kind };

	if (wants & WANTS_PLACES) {
		kept.module = frame.module;
		kept.file = frame.file;
		kept.line = frame.line;
	}
	return wants & (WANTS_ADDRESSES | WANTS_SOURCE) ? frame : kept;
}

uint32_t profile_add_inlined(struct profile *profile, uint32_t into, struct frame frame)
{
	struct location_key key;

	frame = frame_as_wanted(frame, profile->wants);
	location_key_make(&key, &frame);
	pthread_mutex_lock(&profile->lock);
	uint32_t id = locations_add(&profile->locations, into, &key);
	pthread_mutex_unlock(&profile->lock);
	location_key_release(&key);
	return id;
}

const struct segment *profile_add_mapping(struct profile *profile, struct segment mapping)
{
	pthread_mutex_lock(&profile->lock);
	const struct segment *kept = locations_add_mapping(&profile->locations, mapping);
	pthread_mutex_unlock(&profile->lock);
	return kept;
}

uint32_t profile_add_labels(struct profile *profile, const struct label *labels, size_t count)
{
	pthread_mutex_lock(&profile->lock);
	uint32_t id = labels_add(&profile->labels, labels, count);
	pthread_mutex_unlock(&profile->lock);
	return id;
}

uint32_t profile_add_metric(struct profile *profile, struct metric metric)
{
	struct buffer key = { 0 };

	/* The key starts with the three strings, and so serves as their copy. */
	buffer_printf(&key, "%s%c%s%c%s%c%u %u %u %" PRIu64, metric.name, 0,
		      metric.unit.name ? metric.unit.name : "", 0,
		      metric.stated_unit ? metric.stated_unit : "", 0, metric.source, metric.run,
		      metric.negates, metric.interval);
	pthread_mutex_lock(&profile->lock);

	uint32_t id = intern_add(&profile->metric_keys, buffer_span(&key));

	if (id == profile->metrics.count) {
		metric.name = profile->metric_keys.texts[id].ptr;

		const char *unit = metric.name + strlen(metric.name) + 1;

		metric.unit = unit_named(unit);
		metric.stated_unit = metric.stated_unit ? unit + strlen(unit) + 1 : NULL;
		LIST_ADD(profile->metrics, metric);
	}
	pthread_mutex_unlock(&profile->lock);
	buffer_release(&key);
	return id;
}

uint32_t profile_rename(struct profile *profile, uint32_t location, struct span title)
{
	struct frame frame = profile_frame(profile, location);

	if (span_equal(title, profile_title(profile, location)))
		return location;
	frame.flags &= FRAME_IS_SHARED;
	frame.name = title;
	frame.kind = FRAME_PLAIN;
	return profile_add_inlined(profile, profile_location(profile, location)->inlined_into,
				   frame);
}

uint32_t profile_change_kind(struct profile *profile, uint32_t location, enum frame_kind kind)
{
	struct locations *table = &profile->locations;
	struct path calls = { 0 };

	pthread_mutex_lock(&profile->lock);
	for (; location != NO_LOCATION; location = table->items[location].inlined_into)
		path_push(&calls, location);
	while (calls.depth) {
		struct frame frame = locations_frame(table, calls.frames[--calls.depth]);
		struct location_key key;

		frame.kind = kind;
		location_key_make(&key, &frame);
		location = locations_add(table, location, &key);
		location_key_release(&key);
	}
	pthread_mutex_unlock(&profile->lock);
	path_release(&calls);
	return location;
}

struct profile *profile_shed_tables(struct profile *profile)
{
	struct profile *old = profile_new();
	struct labels empty = old->labels;

	old->locations = profile->locations;
	old->labels = profile->labels;
	profile->locations = (struct locations){ 0 };
	profile->labels = empty;
	return old;
}

uint32_t profile_copy_location(struct profile *to, const struct profile *from, uint32_t id)
{
	struct path calls = { 0 };

	for (; id != NO_LOCATION; id = profile_location(from, id)->inlined_into)
		path_push(&calls, id);
	while (calls.depth) {
		struct frame frame = profile_frame(from, calls.frames[--calls.depth]);

		frame.mapping = frame.mapping ? profile_add_mapping(to, *frame.mapping) : NULL;
		id = profile_add_inlined(to, id, frame);
	}
	path_release(&calls);
	return id;
}

uint32_t profile_copy_labels(struct profile *to, const struct profile *from, uint32_t id)
{
	struct label_set set = profile_labels(from, id);
	struct label *labels = alloc_zeroed(set.count, sizeof(*labels));

	for (size_t i = 0; i < set.count; i++)
		labels[i] = *set.items[i];
	id = profile_add_labels(to, labels, set.count);
	free(labels);
	return id;
}

bool profile_is_in_close_up(struct profile *profile, uint32_t location)
{
	bool matched = false;

	pthread_mutex_lock(&profile->lock);
	for (; !matched && location != NO_LOCATION;
	     location = profile_location(profile, location)->inlined_into)
		if (!pattern_match(profile->close_up, profile_spelling(profile, location), &matched,
				   &ERROR_INIT))
			matched = true; /* Whoever shows the matches will tell of the failure. */
	pthread_mutex_unlock(&profile->lock);
	return matched;
}
