#include "formats/perf/data/timeline.h"

/* A batch is large enough to make locking cheap, and small enough to stay in the cache. */
#define BATCH_ITEMS 512
#define BATCH_BYTES ((size_t)512 << 10)

struct timeline timeline_open(struct recording *recording, struct stream *stream,
			      struct objects *objects)
{
	return (struct timeline){
		.recording = recording,
		.order = { .stream = stream, .samplers = &recording->samplers },
		.tasks = tasks_new(recording, objects),
	};
}

void timeline_close(struct timeline *timeline)
{
	order_release(&timeline->order);
	tasks_free(timeline->tasks);
	dict_release(&timeline->last_values);
}

/* Leaves the sample to the caller. */
static struct timeline_entry *add(struct timeline *timeline, struct batch *batch,
				  const struct record *record, const struct sampler *sampler,
				  struct origin origin)
{
	ARRAY_RESERVE(batch->items, batch->capacity, batch->count + 1);

	struct timeline_entry *entry = &batch->items[batch->count++];

	entry->sampler = sampler;
	entry->misc = record->misc;
	entry->task = tasks_state(timeline->tasks, origin);
	entry->buffer = stream_hold(record->buffer);
	entry->unparsed.ptr = NULL;
	timeline->samples += sampler != NULL;
	return entry;
}

/* An inherited counter has a value for each thread, which starts again if its id is used again. */
static uint64_t rise_of(struct timeline *timeline, const struct counter *counter, int32_t tid,
			uint64_t value)
{
	bool inherited = timeline->recording->samplers.items[counter->sampler].attr.inherit;
	const uint64_t key[] = { counter->id, inherited ? (uint64_t)tid : 0 };
	uint64_t *last = dict_add(&timeline->last_values, DICT_KEY(key), sizeof(*last));
	uint64_t rise = value >= *last ? value - *last : value;

	*last = value;
	return rise;
}

/* Each counter of the group gets a sample, which weighs what it has counted since its last. */
static void add_group(struct timeline *timeline, struct batch *batch, const struct record *record,
		      const struct sampler *leader, struct raw_sample *sample)
{
	const struct samplers *samplers = &timeline->recording->samplers;

	for (struct cursor values = cursor_over(sample->counter_values); values.rest.len > 0;) {
		uint64_t value;
		struct counter *counter = samplers_take_value(samplers, leader, &values, &value);

		if (!counter) {
			timeline->omissions.malformed++;
			continue;
		}

		const struct sampler *sampler = &samplers->items[counter->sampler];

		sample->period = rise_of(timeline, counter, sample->origin.tid, value);
		if (sample->period)
			add(timeline, batch, record, sampler, sample->origin)->sample = *sample;
	}
}

static bool add_sample(struct timeline *timeline, struct batch *batch, const struct record *record)
{
	const struct sampler *sampler = samplers_owner(&timeline->recording->samplers, record);
	unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	bool of_guest = mode == PERF_RECORD_MISC_GUEST_KERNEL ||
			mode == PERF_RECORD_MISC_GUEST_USER;
	struct raw_sample sample;

	if (!sampler)
		return false;
	if (!of_guest && !sampler_has(sampler, PERF_SAMPLE_READ))
		add(timeline, batch, record, sampler, sampler_origin(sampler, record))->unparsed =
			record->body;
	else if (!sampler_parse_sample(sampler, record->body, &sample))
		return false;
	else if (of_guest)
		timeline->omissions.guests++;
	else
		add_group(timeline, batch, record, sampler, &sample);
	return true;
}

static void add_switch(struct timeline *timeline, struct batch *batch, const struct record *record)
{
	const struct sampler *sampler = samplers_owner(&timeline->recording->samplers, record);

	if (!sampler)
		return;

	struct origin origin = sampler_origin(sampler, record);

	add(timeline, batch, record, NULL, origin)->sample.origin = origin;
}

/* simpleperf announces some ids among the samples. */
static bool add_ids(struct samplers *samplers, struct cursor *cursor)
{
	for (take_u64(cursor); cursor->rest.len > 0;) {
		uint64_t sampler = take_u64(cursor), id = take_u64(cursor);

		if (sampler >= samplers->count)
			return false;
		samplers_add_id(samplers, sampler, id);
	}
	return true;
}

/* Newer kernels and versions of perf add types, but slowly: one far beyond the last is damage. */
static bool is_unheard_of(uint32_t type)
{
	return (type >= 32 && type < RECORD_FIRST_OF_PERF) ||
	       (type >= 96 && type < RECORD_IMPLAUSIBLE);
}

/* Fails for a record that makes no sense. */
static bool apply(struct timeline *timeline, struct batch *batch, const struct record *record)
{
	struct cursor cursor = cursor_over(record->body);

	if (record->type >= RECORD_FIRST_OF_SIMPLEPERF) {
		if (timeline->recording->perf_version) /* Only perf states one. */
			return false;
		timeline->from_simpleperf = true;
	}
	switch (record->type) {
	case PERF_RECORD_SAMPLE:
		return add_sample(timeline, batch, record);
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		add_switch(timeline, batch, record);
		return true;
	case PERF_RECORD_LOST:
		take_u64(&cursor);
		timeline->omissions.lost_events += take_u64(&cursor);
		return true;
	case PERF_RECORD_LOST_SAMPLES:
		timeline->omissions.lost_samples += take_u64(&cursor);
		return true;
	case RECORD_BUILD_ID:
		recording_add_build_id(timeline->recording, record->misc, record->body);
		return true;
	case RECORD_SIMPLEPERF_IDS:
		return add_ids(&timeline->recording->samplers, &cursor);
	case RECORD_ATTR:
	case RECORD_TRACING_DATA:
	case RECORD_AUXTRACE:
		stream_corrupt(timeline->order.stream, "a part of a header is among the samples");
		return true;
	default:
		return !is_unheard_of(record->type) && tasks_apply(timeline->tasks, record);
	}
}

bool timeline_refill(struct timeline *timeline, struct batch *batch)
{
	struct stream *stream = timeline->order.stream;
	struct record record;
	size_t bytes = 0;

	for (size_t i = 0; i < batch->held; i++) {
		task_state_release(&batch->items[i].task);
		stream_drop(stream, batch->items[i].buffer);
	}
	batch->count = 0;
	while (batch->count < BATCH_ITEMS && (bytes < BATCH_BYTES || batch->count == 0) &&
	       order_next(&timeline->order, &record)) {
		bytes += record.body.len;
		timeline->omissions.malformed += !apply(timeline, batch, &record);
	}
	batch->held = batch->count;
	return batch->count > 0;
}

size_t batch_parse(struct batch *batch)
{
	batch->count = 0;
	for (size_t i = 0; i < batch->held; i++) {
		struct timeline_entry *entry = &batch->items[i],
				      *place = &batch->items[batch->count];

		if (entry->unparsed.ptr &&
		    !sampler_parse_sample(entry->sampler, entry->unparsed, &entry->sample))
			continue;
		if (place != entry) {
			struct timeline_entry left_out = *place;

			*place = *entry;
			*entry = left_out;
		}
		batch->count++;
	}
	return batch->held - batch->count;
}
