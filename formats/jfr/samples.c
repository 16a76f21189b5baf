#include "formats/jfr/samples.h"

#include "formats/jfr/stacks.h"
#include "formats/shared/collector.h"

/* Events repeat their stacks, so most are added without a look at the frames. */
struct repeat {
	struct stack *stack;
	bool truncated;
};

struct adder {
	struct load *load;
	struct jfr_chunk *chunk;
	struct jfr_summary *summary;
	struct error *error;
	struct jfr_events events;
	struct jfr_stacks stacks;
	struct collector collector;

	const struct jfr_type *thread_type;
	struct id_map origins; /* A thread's index and a state's, as far as labels are wanted. */
	struct path labels; /* By origin. */

	LIST_OF(struct repeat) repeats[JFR_METRICS]; /* By the index of a stack trace. */
};

/* Each index is UINT32_MAX for an event that has none. */
static uint32_t label_origin(struct adder *adder, uint32_t thread, uint32_t state)
{
	struct buffer name = { 0 }, state_name = { 0 };
	struct jfr_record record;
	int64_t tid = -1;

	if (thread != UINT32_MAX) {
		jfr_constant(adder->chunk, adder->thread_type, thread, &record);
		jfr_add_text(adder->chunk, &record, JFR_NAME, &name);
		if (!name.len)
			jfr_add_text(adder->chunk, &record, JFR_OS_NAME, &name);
		tid = (int64_t)jfr_number(&record, JFR_OS_THREAD_ID);
	}
	/* Only a virtual thread is none of the system's, and most of those have no name. */
	if (!name.len && !tid)
		buffer_add_string(&name, "[virtual thread]");
	if (state != UINT32_MAX) {
		jfr_constant(adder->chunk, adder->events.states, state, &record);
		jfr_add_text(adder->chunk, &record, JFR_NAME, &state_name);
	}

	struct span bare_state = buffer_span(&state_name);

	/* async-profiler gives its samples of CPU time this one. */
	if (span_strip_prefix(&bare_state, "STATE_") && span_is(bare_state, "DEFAULT"))
		bare_state = SPAN("RUNNABLE");

	const struct label labels[] = { label_text("thread", buffer_span(&name)),
					label_id("tid", tid ? tid : -1),
					label_text("state", bare_state) };
	uint32_t id = collector_label(&adder->collector, labels, COUNT_OF(labels));

	buffer_release(&name);
	buffer_release(&state_name);
	return id;
}

static uint32_t labels_of(struct adder *adder, const struct jfr_record *event)
{
	uint32_t thread, state;

	if (!(adder->load->profile->wants & WANTS_LABELS))
		return NO_LABELS;
	if (!jfr_find(event, JFR_THREAD, adder->thread_type, &thread))
		thread = UINT32_MAX;
	if (!jfr_find(event, JFR_STATE, adder->events.states, &state))
		state = UINT32_MAX;

	uint32_t origin = id_map_add(&adder->origins, (uint64_t)state << 32 | thread);

	if (origin == adder->labels.depth)
		path_push(&adder->labels, label_origin(adder, thread, state));
	return adder->labels.frames[origin];
}

/* Since 1970. An event may have begun before its chunk. */
static uint64_t time_of(const struct jfr_chunk *chunk, const struct jfr_record *event)
{
	uint64_t ticks = jfr_number(event, JFR_START_TIME) - chunk->start_ticks;

	return ticks <= INT64_MAX ? chunk->start_time + jfr_nanoseconds(chunk, ticks) :
				    chunk->start_time - jfr_nanoseconds(chunk, -ticks);
}

static bool add_to_metric(struct adder *adder, enum jfr_metric metric,
			  const struct jfr_sample *sample)
{
	struct collector *collector = &adder->collector;
	struct jfr_totals *totals = &adder->summary->metrics[metric];
	uint32_t trace, no_trace = (uint32_t)jfr_pool_size(adder->stacks.type);

	if (!jfr_find(&sample->record, JFR_STACK, adder->stacks.type, &trace)) {
		trace = no_trace;
		totals->unresolved += jfr_field_of(sample->record.type, JFR_STACK) &&
				      sample->record.values[JFR_STACK];
	}
	while (adder->repeats[metric].count <= trace)
		LIST_ADD(adder->repeats[metric], (struct repeat){ 0 });

	struct repeat *repeat = &adder->repeats[metric].items[trace];

	collector->labels = labels_of(adder, &sample->record);
	collector->time = time_of(adder->chunk, &sample->record);
	collector->length = sample->length;
	if (repeat->stack && !adder->load->profile->in_sequence) {
		collector_repeat(collector, repeat->stack, weight_of(sample->weight));
	} else {
		collector->path.depth = 0;
		repeat->truncated = trace != no_trace &&
				    !jfr_stacks_push(&adder->stacks, trace, &collector->path);
		if (adder->chunk->fault)
			return true;
		if (!collector_add(collector, totals->number, weight_of(sample->weight),
				   adder->error))
			return false;
		repeat->stack = collector_latest(collector);
	}
	totals->truncated += repeat->truncated;
	return true;
}

static bool add_sample(struct adder *adder, const struct jfr_sample *sample)
{
	struct metrics *metrics = &adder->load->metrics;

	for (unsigned bits = sample->metrics; bits; bits &= bits - 1) {
		enum jfr_metric metric = (enum jfr_metric)__builtin_ctz(bits);
		struct jfr_totals *totals = &adder->summary->metrics[metric];

		totals->events++;
		if (!(adder->summary->in_input & 1U << metric)) {
			adder->summary->in_input |= 1U << metric;
			totals->number = metrics_add(metrics,
						     span_of(jfr_metric_names[metric].name),
						     span_of(jfr_metric_names[metric].unit));
			if (metric == JFR_CPU)
				metrics_prefer(metrics, totals->number);
		}
		if (metrics_need(metrics, totals->number) && !add_to_metric(adder, metric, sample))
			return false;
	}
	return true;
}

struct timed {
	uint64_t time;
	uint32_t start;
};

static int by_time(const void *left, const void *right)
{
	const struct timed *a = left, *b = right;

	return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->start, b->start);
}

/* Takes the next event that counts. *start becomes where it is. */
static bool next_sample(struct adder *adder, struct cursor *cursor, struct jfr_sample *sample,
			uint32_t *start)
{
	struct jfr_event event;

	do {
		*start = jfr_position(adder->chunk, cursor);
		if (adder->chunk->fault || !jfr_next_event(cursor, &event))
			return false;
	} while (!jfr_events_weigh(&adder->events, &event, sample));
	return true;
}

/* Each thread's events are written in batches, so a flame chart has to put them in order. */
static bool add_samples(struct adder *adder, bool in_time_order)
{
	struct cursor cursor = jfr_cursor_at(adder->chunk, JFR_HEADER_SIZE);
	struct timed *waiting = NULL;
	size_t count = 0, capacity = 0;
	struct jfr_sample sample;
	bool ok = true;

	for (uint32_t start; ok && next_sample(adder, &cursor, &sample, &start);) {
		if (in_time_order) {
			ARRAY_RESERVE(waiting, capacity, count + 1);
			waiting[count++] = (struct timed){ time_of(adder->chunk, &sample.record),
							   start };
		} else {
			ok = add_sample(adder, &sample);
		}
	}
	if (count)
		qsort(waiting, count, sizeof(*waiting), by_time);
	for (size_t i = 0; ok && i < count; i++) {
		cursor = jfr_cursor_at(adder->chunk, waiting[i].start);
		ok = !next_sample(adder, &cursor, &sample, &waiting[i].start) ||
		     add_sample(adder, &sample);
	}
	free(waiting);
	return ok;
}

bool jfr_add_samples(struct load *load, struct jfr_chunk *chunk, struct jfr_summary *summary,
		     struct error *error)
{
	struct adder adder = {
		.load = load,
		.chunk = chunk,
		.summary = summary,
		.error = error,
		.thread_type = jfr_type_named(&chunk->types, "java.lang.Thread"),
	};

	jfr_events_open(&adder.events, chunk, &summary->settings);
	jfr_stacks_open(&adder.stacks, chunk, load->profile);
	collector_open(&adder.collector, load);

	uint64_t wall_before = summary->metrics[JFR_WALL].events;
	bool ok = add_samples(&adder, load->profile->in_sequence);

	summary->wall_by_jdk |= adder.events.by_jdk &&
				summary->metrics[JFR_WALL].events > wall_before;
	if (adder.events.throttled.name)
		summary->throttled = adder.events.throttled;
	summary->lost |= adder.events.lost;
	summary->lacks_methods |= adder.stacks.lacks_methods;
	for (size_t i = 0; i < JFR_METRICS; i++)
		free(adder.repeats[i].items);
	id_map_release(&adder.origins);
	path_release(&adder.labels);
	collector_close(&adder.collector);
	jfr_stacks_close(&adder.stacks);
	jfr_events_close(&adder.events);
	return ok;
}
