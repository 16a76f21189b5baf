#include "formats/perf/data/sequencer.h"

/* A batch is large enough to make locking cheap, and small enough to stay in the cache. */
#define BATCH_ITEMS 512
#define RECENT_HOLDINGS 8
#define BATCH_BYTES ((size_t)512 << 10)

struct sequencer sequencer_open(struct recording *recording, struct stream *stream,
				struct objects *objects)
{
	return (struct sequencer){
		.recording = recording,
		.order = { .stream = stream, .specs = &recording->specs },
		.tasks = tasks_new(recording, objects),
	};
}

void sequencer_close(struct sequencer *sequencer)
{
	order_release(&sequencer->order);
	tasks_free(sequencer->tasks);
	dict_release(&sequencer->last_values);
}

/* Neighbours mostly share what they hold, so one that is among the latest is not held again. */
static inline bool note_if_new(struct holdings *holdings, void *item)
{
	for (size_t back = 1; back <= lesser(holdings->count, RECENT_HOLDINGS); back++)
		if (holdings->items[holdings->count - back] == item)
			return false;
	LIST_ADD(*holdings, item);
	return true;
}

/* Leaves the sample to the caller. */
static struct sequenced_record *add(struct sequencer *sequencer, struct batch *batch,
				    const struct record *record, const struct event_spec *spec,
				    struct origin origin)
{
	ARRAY_RESERVE(batch->items, batch->capacity, batch->count + 1);

	struct sequenced_record *entry = &batch->items[batch->count++];

	entry->spec = spec;
	entry->ending = ENDS_NOTHING;
	entry->misc = record->misc;
	tasks_state(sequencer->tasks, origin, &entry->task);
	if (note_if_new(&batch->maps, entry->task.user.maps))
		maps_hold(entry->task.user.maps);
	if (note_if_new(&batch->maps, entry->task.kernel.maps))
		maps_hold(entry->task.kernel.maps);
	if (note_if_new(&batch->buffers, record->buffer))
		stream_hold(record->buffer);
	entry->unparsed.ptr = NULL;
	sequencer->samples += spec != NULL;
	return entry;
}

static void add_parsed(struct sequencer *sequencer, struct batch *batch,
		       const struct record *record, const struct event_spec *spec,
		       const struct raw_sample *sample)
{
	struct sequenced_record *entry = add(sequencer, batch, record, spec, sample->origin);

	entry->sample = *sample;
	entry->task.cgroup = tasks_cgroup(sequencer->tasks, sample->cgroup);
}

/* An inherited counter has a value for each thread, which starts again if its id is used again. */
static uint64_t rise_of(struct sequencer *sequencer, const struct counter *counter, int32_t tid,
			uint64_t value)
{
	bool inherited = sequencer->recording->specs.items[counter->spec].attr.inherit;
	const uint64_t key[] = { counter->id, inherited ? (uint64_t)tid : 0 };
	uint64_t *last = dict_add(&sequencer->last_values, DICT_KEY(key), sizeof(*last));
	uint64_t rise = value >= *last ? value - *last : value;

	*last = value;
	return rise;
}

/* Each counter of the group gets a sample, which weighs what it has counted since its last. */
static void add_group(struct sequencer *sequencer, struct batch *batch, const struct record *record,
		      const struct event_spec *leader, struct raw_sample *sample)
{
	const struct event_specs *specs = &sequencer->recording->specs;

	for (struct cursor values = cursor_over(sample->counter_values); values.rest.len > 0;) {
		uint64_t value;
		struct counter *counter = event_specs_take_value(specs, leader, &values, &value);

		if (!counter) {
			sequencer->omissions.malformed++;
			continue;
		}

		const struct event_spec *spec = &specs->items[counter->spec];

		sample->period = rise_of(sequencer, counter, sample->origin.tid, value);
		if (sample->period)
			add_parsed(sequencer, batch, record, spec, sample);
	}
}

static bool add_sample(struct sequencer *sequencer, struct batch *batch,
		       const struct record *record)
{
	const struct event_spec *spec = event_specs_owner(&sequencer->recording->specs, record);
	unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	bool of_guest = mode == PERF_RECORD_MISC_GUEST_KERNEL ||
			mode == PERF_RECORD_MISC_GUEST_USER;
	struct raw_sample sample;

	if (!spec)
		return false;
	if (!of_guest && !(spec->attr.sample_type & (PERF_SAMPLE_READ | SAMPLE_CGROUP)))
		add(sequencer, batch, record, spec, event_spec_origin(spec, record))->unparsed =
			record->body;
	else if (!event_spec_parse_sample(spec, record->body, &sample))
		return false;
	else if (of_guest)
		sequencer->omissions.guests++;
	else if (event_spec_has(spec, PERF_SAMPLE_READ))
		add_group(sequencer, batch, record, spec, &sample);
	else
		add_parsed(sequencer, batch, record, spec, &sample);
	return true;
}

static void add_switch(struct sequencer *sequencer, struct batch *batch,
		       const struct record *record)
{
	const struct event_spec *spec = event_specs_owner(&sequencer->recording->specs, record);

	if (!spec)
		return;

	struct origin origin = event_spec_origin(spec, record);

	add(sequencer, batch, record, NULL, origin)->sample = (struct raw_sample){ origin,
										   .cpu = NO_CPU };
}

/* Only our own recordings are sure to have told of every thread. */
static void add_ending(struct sequencer *sequencer, struct batch *batch,
		       const struct record *record)
{
	bool is_exec = record->type == PERF_RECORD_COMM &&
		       record->misc & PERF_RECORD_MISC_COMM_EXEC;
	size_t at = batch->count;

	if (sequencer->recording->is_builtin && (is_exec || record->type == PERF_RECORD_EXIT))
		add_switch(sequencer, batch, record);
	if (at < batch->count)
		batch->items[at].ending =
			is_exec || !tasks_threads(sequencer->tasks,
						  batch->items[at].sample.origin.pid) ?
				ENDS_PROCESS :
				ENDS_THREAD;
}

/* simpleperf announces some ids among the samples. */
static bool add_ids(struct event_specs *specs, struct cursor *cursor)
{
	for (take_u64(cursor); cursor->rest.len > 0;) {
		uint64_t spec = take_u64(cursor), id = take_u64(cursor);

		if (spec >= specs->count)
			return false;
		event_specs_add_id(specs, spec, id);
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
static bool apply(struct sequencer *sequencer, struct batch *batch, const struct record *record)
{
	struct cursor cursor = cursor_over(record->body);

	if (record->type >= RECORD_FIRST_OF_SIMPLEPERF) {
		if (sequencer->recording->perf_version) /* Only perf states one. */
			return false;
		sequencer->from_simpleperf = true;
	}
	switch (record->type) {
	case PERF_RECORD_SAMPLE:
		return add_sample(sequencer, batch, record);
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		add_switch(sequencer, batch, record);
		return true;
	case PERF_RECORD_LOST:
		take_u64(&cursor);
		sequencer->omissions.lost_events += take_u64(&cursor);
		return true;
	case PERF_RECORD_LOST_SAMPLES:
		sequencer->omissions.lost_samples += take_u64(&cursor);
		return true;
	case RECORD_BUILD_ID:
		recording_add_build_id(sequencer->recording, record->misc, record->body);
		return true;
	case RECORD_SIMPLEPERF_IDS:
		return add_ids(&sequencer->recording->specs, &cursor);
	case RECORD_ATTR:
	case RECORD_TRACING_DATA:
	case RECORD_AUXTRACE:
		stream_corrupt(sequencer->order.stream, "a part of a header is among the samples");
		return true;
	default:
		if (is_unheard_of(record->type) || !tasks_apply(sequencer->tasks, record))
			return false;
		add_ending(sequencer, batch, record);
		return true;
	}
}

static bool take_record(struct sequencer *sequencer)
{
	if (!sequencer->is_at_cut && !order_next(&sequencer->order, &sequencer->in_hand))
		return false;
	if (!sequencer->cut)
		return true;

	uint64_t time = order_time_of(&sequencer->order, &sequencer->in_hand);

	sequencer->latest = time > sequencer->latest ? time : sequencer->latest;
	sequencer->is_at_cut = time >= sequencer->cut;
	return !sequencer->is_at_cut;
}

bool sequencer_refill(struct sequencer *sequencer, struct batch *batch)
{
	struct stream *stream = sequencer->order.stream;
	size_t bytes = 0;

	while (batch->maps.count > 0)
		maps_drop(batch->maps.items[--batch->maps.count]);
	while (batch->buffers.count > 0)
		stream_drop(stream, batch->buffers.items[--batch->buffers.count]);
	batch->count = 0;
	while (batch->count < BATCH_ITEMS &&
	       (batch->count == 0 ||
		(bytes < BATCH_BYTES && !order_would_wait(&sequencer->order))) &&
	       take_record(sequencer)) {
		bytes += sequencer->in_hand.body.len;
		sequencer->omissions.malformed += !apply(sequencer, batch, &sequencer->in_hand);
	}
	return batch->count > 0 || sequencer->is_at_cut;
}

size_t batch_parse(struct batch *batch)
{
	size_t left_out = 0;

	for (size_t i = 0; i < batch->count; i++) {
		struct sequenced_record *entry = &batch->items[i];

		if (entry->unparsed.ptr &&
		    !event_spec_parse_sample(entry->spec, entry->unparsed, &entry->sample))
			left_out++;
		else if (left_out)
			batch->items[i - left_out] = *entry;
	}
	batch->count -= left_out;
	return left_out;
}

void batch_release(struct batch *batch)
{
	free(batch->items);
	free(batch->maps.items);
	free(batch->buffers.items);
}
