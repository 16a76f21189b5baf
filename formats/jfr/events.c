#include "formats/jfr/events.h"

const struct jfr_metric_name jfr_metric_names[JFR_METRICS] = {
	[JFR_CPU] = { "cpu", "samples" },
	[JFR_CPU_TIME] = { "cpu-time", "ns" },
	[JFR_WALL] = { "wall", "samples" },
	[JFR_ALLOC] = { "alloc", "bytes" },
	[JFR_LOCK] = { "lock", "ns" },
	[JFR_PARK] = { "park", "ns" },
	[JFR_OFF_CPU] = { "offcpu", "ns" },
	[JFR_LIVE] = { "live", "bytes" },
	[JFR_NATIVE_MEMORY] = { "nativemem", "bytes" },
	[JFR_NATIVE_LOCK] = { "nativelock", "ns" },
};

/* What there is to know of a kind of event besides its metric. */
enum trait {
	PLAIN,
	BY_STATE, /* The thread's state decides the metric. */
	IN_NATIVE_CODE, /* It has a period of its own. */
	BY_PARKED_CLASS, /* What the thread waits for decides it. */
	OF_TLABS, /* It stands for a thread's new allocation buffer, or an object outside it. */
	OVERLAPS_TLABS, /* It counts the same bytes as those, so it yields to them. */
	MAY_BE_THROTTLED,
	SETTING,
	LOSS,
	ALLOCATION_COUNT,

	FIRST_SURVEYED = OVERLAPS_TLABS, /* From here on, the first pass reads the fields. */
	FIRST_NON_SAMPLE = SETTING,
};

#define SECOND 1000000000
/* A throttle aims at its rate, and reaches it only roughly. */
#define NEAR_THROTTLE 0.8

static const struct jfr_event_kind {
	const char *name;
	enum jfr_metric metric;
	enum jfr_role weight; /* An event that lacks the field weighs 1. */
	enum trait trait;
} kinds[] = {
	{ "jdk.ExecutionSample", JFR_CPU, JFR_NO_ROLE, BY_STATE },
	{ "jdk.CPUTimeSample", JFR_CPU_TIME, JFR_PERIOD, PLAIN },
	{ "jdk.NativeMethodSample", JFR_WALL, JFR_NO_ROLE, IN_NATIVE_CODE },
	{ "profiler.WallClockSample", JFR_WALL, JFR_SAMPLES, PLAIN },
	{ "jdk.ObjectAllocationInNewTLAB", JFR_ALLOC, JFR_TLAB_SIZE, OF_TLABS },
	{ "jdk.ObjectAllocationOutsideTLAB", JFR_ALLOC, JFR_SIZE, OF_TLABS },
	{ "jdk.ObjectAllocationSample", JFR_ALLOC, JFR_WEIGHT, OVERLAPS_TLABS },
	{ "jdk.JavaMonitorEnter", JFR_LOCK, JFR_DURATION, PLAIN },
	{ "jdk.ThreadPark", JFR_LOCK, JFR_DURATION, BY_PARKED_CLASS },
	{ "jdk.JavaMonitorWait", JFR_OFF_CPU, JFR_DURATION, PLAIN },
	{ "jdk.ThreadSleep", JFR_OFF_CPU, JFR_DURATION, PLAIN },
	{ "jdk.SocketRead", JFR_OFF_CPU, JFR_DURATION, MAY_BE_THROTTLED },
	{ "jdk.SocketWrite", JFR_OFF_CPU, JFR_DURATION, MAY_BE_THROTTLED },
	{ "jdk.FileRead", JFR_OFF_CPU, JFR_DURATION, MAY_BE_THROTTLED },
	{ "jdk.FileWrite", JFR_OFF_CPU, JFR_DURATION, MAY_BE_THROTTLED },
	{ "jdk.FileForce", JFR_OFF_CPU, JFR_DURATION, PLAIN },
	{ "profiler.LiveObject", JFR_LIVE, JFR_SIZE, PLAIN },
	{ "profiler.Malloc", JFR_NATIVE_MEMORY, JFR_SIZE, PLAIN },
	{ "profiler.NativeLock", JFR_NATIVE_LOCK, JFR_DURATION, PLAIN },
	{ "datadog.ExecutionSample", JFR_CPU, JFR_WEIGHT, PLAIN },
	{ "datadog.MethodSample", JFR_WALL, JFR_WEIGHT, PLAIN },
	{ .name = "jdk.ActiveSetting", .trait = SETTING },
	{ .name = "jdk.ThreadAllocationStatistics", .trait = ALLOCATION_COUNT },
	{ .name = "jdk.DataLoss", .trait = LOSS },
	{ .name = "jdk.CPUTimeSamplesLost", .trait = LOSS },
};

static inline struct jfr_event_type type_of(struct jfr_events *events, uint64_t id)
{
	if (id != events->latest.id) {
		const struct jfr_types *types = &events->chunk->types;
		const struct jfr_type *type = id > JFR_CHECKPOINT_EVENT ? jfr_type_of(types, id) :
									  NULL;

		events->latest = (struct jfr_event_type){
			id, type, type ? events->kinds[type - types->items] : NULL
		};
	}
	return events->latest;
}

static void note_setting(struct jfr_events *events, const struct jfr_record *setting)
{
	const struct jfr_event_kind *kind = type_of(events, jfr_number(setting, JFR_ID)).kind;
	struct buffer room = { 0 };
	struct span value = jfr_text(events->chunk, setting, JFR_VALUE, &events->text);
	struct span name = jfr_text(events->chunk, setting, JFR_NAME, &room);

	events->has_settings = true;
	jfr_settings_note(&events->settings, name, value);
	if (kind && (kind->trait == BY_STATE || kind->trait == IN_NATIVE_CODE) &&
	    span_is(name, "period"))
		jfr_period_note(kind->trait == BY_STATE ? &events->settings.in_java :
							  &events->settings.in_native,
				value, jfr_number(setting, JFR_START_TIME));
	if (kind && span_is(name, "throttle"))
		events->rates[kind - kinds].allowed = jfr_throttle_rate(value);
	buffer_release(&room);
}

/* A throttle acts as an event ends. */
static void note_rate(struct jfr_events *events, const struct jfr_event_kind *kind,
		      const struct jfr_record *event)
{
	uint64_t end = jfr_number(event, JFR_START_TIME) + jfr_number(event, JFR_DURATION);
	uint64_t key[] = { (uint64_t)(kind - kinds), jfr_nanoseconds(events->chunk, end) / SECOND };
	uint64_t *count = dict_add(&events->seconds, DICT_KEY(key), sizeof(*count));

	if (++*count > events->rates[kind - kinds].peak)
		events->rates[kind - kinds].peak = *count;
}

static void find_throttled(struct jfr_events *events)
{
	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		struct jfr_rate rate = events->rates[i];

		if (rate.allowed > 0 && (double)rate.peak >= NEAR_THROTTLE * rate.allowed)
			events->throttled = (struct jfr_throttled){ kinds[i].name, rate.allowed };
	}
}

static void survey(struct jfr_events *events, struct jfr_event *event)
{
	struct jfr_event_type known = type_of(events, event->type_id);
	const struct jfr_event_kind *kind = known.kind;
	struct jfr_record record;

	if (event->type_id == JFR_CHECKPOINT_EVENT)
		jfr_index_pools(events->chunk, event->fields);
	if (!kind)
		return;
	events->has_tlabs |= kind->trait == OF_TLABS;
	if (kind->trait < FIRST_SURVEYED)
		return;
	jfr_take_record(events->chunk, &event->fields, known.type, &record);
	if (!record.type)
		return;
	if (kind->trait == SETTING)
		note_setting(events, &record);
	else if (kind->trait == MAY_BE_THROTTLED)
		note_rate(events, kind, &record);
	else if (kind->trait == OVERLAPS_TLABS)
		jfr_allocations_note_sample(&events->allocations, &record);
	else if (kind->trait == ALLOCATION_COUNT)
		jfr_allocations_note_count(&events->allocations, &record);
	else
		events->lost = true;
}

static struct span name_of(struct jfr_events *events, const struct jfr_type *type, uint32_t index)
{
	struct jfr_record constant;

	jfr_constant(events->chunk, type, index, &constant);
	return jfr_text(events->chunk, &constant, JFR_NAME, &events->text);
}

/* async-profiler writes samples by the wall clock as execution samples too. Its newer versions give
 * the others a state of their own; the older have only the setting to tell. */
static void learn_states(struct jfr_events *events)
{
	events->states = jfr_type_named(&events->chunk->types, "jdk.types.ThreadState");
	events->state_metrics = alloc_zeroed(jfr_pool_size(events->states), 1);

	unsigned usual = events->settings.samples_by_wall ? 1 << JFR_WALL : 1 << JFR_CPU;

	for (uint32_t i = 0; i < jfr_pool_size(events->states); i++)
		if (span_is(name_of(events, events->states, i), "STATE_DEFAULT"))
			usual = 1 << JFR_WALL;
	for (uint32_t i = 0; i < jfr_pool_size(events->states); i++) {
		struct span name = name_of(events, events->states, i);

		events->state_metrics[i] = span_is(name, "STATE_DEFAULT")  ? 1 << JFR_CPU :
					   span_is(name, "STATE_SLEEPING") ? 1 << JFR_WALL :
									     usual;
	}
}

void jfr_events_open(struct jfr_events *events, struct jfr_chunk *chunk)
{
	const struct jfr_types *types = &chunk->types;
	struct cursor cursor = jfr_cursor_at(chunk, JFR_HEADER_SIZE);
	struct jfr_event event;

	*events = (struct jfr_events){
		.by_jdk = jfr_type_named(types, "jdk.NativeMethodSample"),
		.chunk = chunk,
		.rates = alloc_zeroed(COUNT_OF(kinds), sizeof(*events->rates)),
		.kinds = alloc_zeroed(types->ids.count, sizeof(*events->kinds)),
		.classes = jfr_type_named(types, "java.lang.Class"),
	};
	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		const struct jfr_type *type = jfr_type_named(types, kinds[i].name);

		if (type)
			events->kinds[type - types->items] = &kinds[i];
	}
	while (!chunk->fault && jfr_next_event(&cursor, &event))
		survey(events, &event);
	if (cursor.rest.len)
		jfr_fault(chunk, "the size of an event is wrong");
	events->class_metrics = alloc_zeroed(jfr_pool_size(events->classes), 1);
	find_throttled(events);
}

void jfr_events_pass_settings(struct jfr_events *events, struct jfr_settings *latest)
{
	if (events->has_settings)
		*latest = events->settings;
	events->settings = *latest;
	learn_states(events);
}

uint64_t jfr_events_interval(const struct jfr_events *events, enum jfr_metric metric)
{
	const struct jfr_settings *settings = &events->settings;

	if (metric == JFR_WALL && (settings->samples_by_wall || settings->has_wall))
		return jfr_wall_interval(settings);
	if (metric == JFR_CPU || (metric == JFR_WALL && jfr_native_slowing(settings)))
		return jfr_cpu_interval(settings);
	return 0;
}

void jfr_events_close(struct jfr_events *events)
{
	free(events->kinds);
	free(events->rates);
	dict_release(&events->seconds);
	jfr_allocations_release(&events->allocations);
	free(events->state_metrics);
	free(events->class_metrics);
	buffer_release(&events->text);
}

/* A thread parks to wait for a lock, but also, and far longer, when it has nothing to do. */
static unsigned metrics_of_park(struct jfr_events *events, const struct jfr_record *park)
{
	uint32_t index;

	if (!jfr_find(park, JFR_PARKED_CLASS, events->classes, &index))
		return 1 << JFR_PARK;
	if (!events->class_metrics[index]) {
		struct span name = name_of(events, events->classes, index);
		bool is_lock = span_contains(name, "Lock") || span_contains(name, "Semaphore");

		events->class_metrics[index] = is_lock ? 1 << JFR_LOCK : 1 << JFR_PARK;
	}
	return events->class_metrics[index];
}

static unsigned metrics_of_execution(const struct jfr_events *events,
				     const struct jfr_record *sample)
{
	uint32_t state;

	if (events->by_jdk)
		return 1 << JFR_CPU | 1 << JFR_WALL;
	return jfr_find(sample, JFR_STATE, events->states, &state) ? events->state_metrics[state] :
								     1 << JFR_CPU;
}

/* A new TLAB stands for all that will be allocated in it. */
static uint64_t weight_of_event(const struct jfr_chunk *chunk, const struct jfr_record *event,
				enum jfr_role role)
{
	if (role == JFR_TLAB_SIZE && !jfr_number(event, role))
		role = JFR_SIZE;
	if (!jfr_field_of(event->type, role))
		return 1;

	uint64_t value = jfr_number(event, role);

	if (value > INT64_MAX) /* A clock went back. */
		return 0;
	return role == JFR_DURATION || role == JFR_PERIOD ? jfr_nanoseconds(chunk, value) : value;
}

/* async-profiler writes one event for a row of samples of a sleeping thread. Its newer versions
 * tell the time from the first to the last, which grows where there are too many threads to keep
 * up. */
static uint64_t length_of_batch(const struct jfr_events *events, const struct jfr_sample *batch)
{
	if (batch->weight < 2)
		return 0;

	uint64_t span = jfr_nanoseconds(events->chunk, jfr_number(&batch->record, JFR_TIME_SPAN));
	uint64_t interval = span ? span / (batch->weight - 1) :
				   jfr_wall_interval(&events->settings);

	return interval < INT64_MAX / batch->weight ? interval * batch->weight : 0;
}

/* Returns false for an event that counts for nothing. */
static bool weigh(struct jfr_events *events, struct jfr_event *event, struct jfr_sample *sample)
{
	struct jfr_event_type known = type_of(events, event->type_id);
	const struct jfr_event_kind *kind = known.kind;
	struct jfr_record *record = &sample->record;

	if (!kind || kind->trait >= FIRST_NON_SAMPLE ||
	    (kind->trait == OVERLAPS_TLABS && events->has_tlabs))
		return false;
	jfr_take_record(events->chunk, &event->fields, known.type, record);
	sample->weight = kind->trait == OVERLAPS_TLABS ?
				 jfr_allocations_weigh(&events->allocations, record) :
				 weight_of_event(events->chunk, record, kind->weight);
	if (kind->trait == IN_NATIVE_CODE && jfr_native_slowing(&events->settings))
		sample->weight = jfr_native_slowing(&events->settings);
	sample->length = kind->weight == JFR_SAMPLES  ? length_of_batch(events, sample) :
			 kind->weight == JFR_DURATION ? sample->weight :
							0;
	sample->metrics = kind->trait == BY_STATE	 ? metrics_of_execution(events, record) :
			  kind->trait == BY_PARKED_CLASS ? metrics_of_park(events, record) :
							   1U << kind->metric;
	if (kind->metric == JFR_LOCK)
		sample->metrics |= 1 << JFR_OFF_CPU;
	return record->type;
}

bool jfr_events_next(struct jfr_events *events, struct cursor *cursor, struct jfr_sample *sample)
{
	struct jfr_event event;

	do {
		sample->event = cursor->rest;
		if (events->chunk->fault || !jfr_next_event(cursor, &event))
			return false;
	} while (!weigh(events, &event, sample));
	sample->event.len -= cursor->rest.len;
	return true;
}
