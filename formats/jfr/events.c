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
enum trait { PLAIN, BY_STATE, BY_PARKED_CLASS, OF_TLABS, OVERLAPS_TLABS, SETTING, LOSS };

static const struct jfr_event_kind {
	const char *name;
	enum jfr_metric metric;
	enum jfr_role weight; /* An event that lacks the field weighs 1. */
	enum trait trait;
} kinds[] = {
	{ "jdk.ExecutionSample", JFR_CPU, JFR_NO_ROLE, BY_STATE },
	{ "jdk.CPUTimeSample", JFR_CPU_TIME, JFR_PERIOD, PLAIN },
	{ "jdk.NativeMethodSample", JFR_WALL, JFR_NO_ROLE, PLAIN },
	{ "profiler.WallClockSample", JFR_WALL, JFR_SAMPLES, PLAIN },
	{ "jdk.ObjectAllocationInNewTLAB", JFR_ALLOC, JFR_TLAB_SIZE, OF_TLABS },
	{ "jdk.ObjectAllocationOutsideTLAB", JFR_ALLOC, JFR_SIZE, OF_TLABS },
	{ "jdk.ObjectAllocationSample", JFR_ALLOC, JFR_WEIGHT, OVERLAPS_TLABS },
	{ "jdk.JavaMonitorEnter", JFR_LOCK, JFR_DURATION, PLAIN },
	{ "jdk.ThreadPark", JFR_LOCK, JFR_DURATION, BY_PARKED_CLASS },
	{ "jdk.JavaMonitorWait", JFR_OFF_CPU, JFR_DURATION, PLAIN },
	{ "jdk.ThreadSleep", JFR_OFF_CPU, JFR_DURATION, PLAIN },
	{ "jdk.SocketRead", JFR_OFF_CPU, JFR_DURATION, PLAIN },
	{ "jdk.SocketWrite", JFR_OFF_CPU, JFR_DURATION, PLAIN },
	{ "jdk.FileRead", JFR_OFF_CPU, JFR_DURATION, PLAIN },
	{ "jdk.FileWrite", JFR_OFF_CPU, JFR_DURATION, PLAIN },
	{ "jdk.FileForce", JFR_OFF_CPU, JFR_DURATION, PLAIN },
	{ "profiler.LiveObject", JFR_LIVE, JFR_SIZE, PLAIN },
	{ "profiler.Malloc", JFR_NATIVE_MEMORY, JFR_SIZE, PLAIN },
	{ "profiler.NativeLock", JFR_NATIVE_LOCK, JFR_DURATION, PLAIN },
	{ "datadog.ExecutionSample", JFR_CPU, JFR_WEIGHT, PLAIN },
	{ "datadog.MethodSample", JFR_WALL, JFR_WEIGHT, PLAIN },
	{ .name = "jdk.ActiveSetting", .trait = SETTING },
	{ .name = "jdk.DataLoss", .trait = LOSS },
	{ .name = "jdk.CPUTimeSamplesLost", .trait = LOSS },
};

static const struct jfr_event_kind *kind_of(const struct jfr_events *events, uint64_t type_id,
					    const struct jfr_type **type)
{
	const struct jfr_types *types = &events->chunk->types;

	*type = jfr_type_of(types, type_id);
	return *type && type_id > JFR_CHECKPOINT_EVENT ? events->kinds[*type - types->items] : NULL;
}

static struct span text_of(struct jfr_events *events, const struct jfr_record *record,
			   enum jfr_role role)
{
	events->text.len = 0;
	jfr_add_text(events->chunk, record, role, &events->text);
	return buffer_span(&events->text);
}

static void survey(struct jfr_events *events, struct jfr_event *event)
{
	const struct jfr_type *type;
	const struct jfr_event_kind *kind = kind_of(events, event->type_id, &type);
	struct jfr_record setting;

	if (event->type_id == JFR_CHECKPOINT_EVENT)
		jfr_index_pools(events->chunk, event->fields);
	if (!kind)
		return;
	events->has_tlabs |= kind->trait == OF_TLABS;
	events->lost |= kind->trait == LOSS;
	if (kind->trait != SETTING)
		return;
	jfr_take_record(events->chunk, &event->fields, type, &setting);
	if (span_is(text_of(events, &setting, JFR_NAME), "event"))
		events->samples_by_wall = span_is(text_of(events, &setting, JFR_VALUE), "wall");
}

static struct span name_of(struct jfr_events *events, const struct jfr_type *type, uint32_t index)
{
	struct jfr_record constant;

	jfr_constant(events->chunk, type, index, &constant);
	return text_of(events, &constant, JFR_NAME);
}

/* async-profiler writes samples by the wall clock as execution samples too. Its newer versions give
 * the others a state of their own; the older have only the setting to tell. */
static void learn_states(struct jfr_events *events)
{
	events->states = jfr_type_named(&events->chunk->types, "jdk.types.ThreadState");
	events->state_metrics = alloc_zeroed(jfr_pool_size(events->states), 1);

	unsigned usual = events->samples_by_wall ? 1 << JFR_WALL : 1 << JFR_CPU;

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

	*events = (struct jfr_events){
		.by_jdk = jfr_type_named(types, "jdk.NativeMethodSample"),
		.chunk = chunk,
		.kinds = alloc_zeroed(types->ids.count, sizeof(*events->kinds)),
		.classes = jfr_type_named(types, "java.lang.Class"),
	};
	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		const struct jfr_type *type = jfr_type_named(types, kinds[i].name);

		if (type)
			events->kinds[type - types->items] = &kinds[i];
	}
	for (struct jfr_event event; !chunk->fault && jfr_next_event(&cursor, &event);)
		survey(events, &event);
	if (cursor.rest.len)
		jfr_fault(chunk, "the size of an event is wrong");
	learn_states(events);
	events->class_metrics = alloc_zeroed(jfr_pool_size(events->classes), 1);
}

void jfr_events_close(struct jfr_events *events)
{
	free(events->kinds);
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

bool jfr_events_weigh(struct jfr_events *events, struct jfr_event *event, struct jfr_sample *sample)
{
	const struct jfr_type *type;
	const struct jfr_event_kind *kind = kind_of(events, event->type_id, &type);
	struct jfr_record *record = &sample->record;

	if (!kind || kind->trait >= SETTING || (kind->trait == OVERLAPS_TLABS && events->has_tlabs))
		return false;
	jfr_take_record(events->chunk, &event->fields, type, record);
	sample->weight = weight_of_event(events->chunk, record, kind->weight);
	sample->metrics = kind->trait == BY_STATE	 ? metrics_of_execution(events, record) :
			  kind->trait == BY_PARKED_CLASS ? metrics_of_park(events, record) :
							   1U << kind->metric;
	if (kind->metric == JFR_LOCK)
		sample->metrics |= 1 << JFR_OFF_CPU;
	return record->type;
}
