#include "formats/jfr/samples.h"

#include "common/base/workers.h"
#include "formats/jfr/stacks.h"
#include "formats/shared/collector.h"

/* A large chunk is added in so many parts, on any number of threads, so that a fault in it always
 * costs the same events. More would each decode the same common traces. */
#define PARTS 2
#define FEWEST_MILESTONES 8

/* Events repeat their stacks, so most are added without a look at the frames. */
struct repeat {
	struct stack *stack;
	uint64_t unweighed; /* What its stack is still to be given. */
	bool truncated;
};

struct job {
	struct load *load;
	pthread_mutex_t lock; /* Guards the load's metrics. */
	struct adder *adders;
};

/* Adds one part of a chunk. */
struct adder {
	_Alignas(CACHE_LINE) struct job *job;
	struct load *load;
	struct jfr_chunk *chunk, own_chunk; /* A copy, for this part's faults. */
	struct cursor cursor;
	struct jfr_totals totals[JFR_METRICS];
	unsigned met, needed; /* A bit for each metric. */
	struct error error;
	struct jfr_events events;
	struct jfr_stacks stacks;
	struct collector collector;

	const struct jfr_type *thread_type;
	struct id_map origins; /* A thread's index and a state's, as far as labels are wanted. */
	struct path labels; /* By origin. */
	struct origin_keys {
		const struct jfr_type *type;
		uint64_t thread, state;
	} latest; /* A thread's events come in batches. */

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

static uint64_t raw_value(const struct jfr_record *event, enum jfr_role role)
{
	return jfr_field_of(event->type, role) ? event->values[role] : 0;
}

static uint32_t labels_of(struct adder *adder, const struct jfr_record *event)
{
	struct origin_keys keys = { event->type, raw_value(event, JFR_THREAD),
				    raw_value(event, JFR_STATE) };
	uint32_t thread, state;

	if (!(adder->load->profile->wants & WANTS_LABELS) ||
	    span_equal(DICT_KEY(keys), DICT_KEY(adder->latest)))
		return adder->collector.labels;
	adder->latest = keys;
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
	struct jfr_totals *totals = &adder->totals[metric];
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
	if (repeat->stack && !adder->load->profile->in_sequence &&
	    sample->weight <= UINT64_MAX - repeat->unweighed) {
		collector_log_repeat(collector, repeat->stack, weight_of(sample->weight));
		repeat->unweighed += sample->weight;
	} else {
		collector->path.depth = 0;
		repeat->truncated = trace != no_trace &&
				    !jfr_stacks_push(&adder->stacks, trace, &collector->path);
		if (adder->chunk->fault)
			return true;
		if (!collector_add(collector, totals->number, weight_of(sample->weight),
				   &adder->error))
			return false;
		repeat->stack = collector_latest(collector);
	}
	totals->truncated += repeat->truncated;
	return true;
}

static void offer_metric(struct adder *adder, enum jfr_metric metric)
{
	struct metrics *metrics = &adder->load->metrics;

	pthread_mutex_lock(&adder->job->lock);
	adder->totals[metric].number = metrics_add(metrics, span_of(jfr_metric_names[metric].name),
						   span_of(jfr_metric_names[metric].unit));
	if (metric == JFR_CPU)
		metrics_prefer(metrics, adder->totals[metric].number);
	adder->needed |= (unsigned)metrics_need(metrics, adder->totals[metric].number) << metric;
	pthread_mutex_unlock(&adder->job->lock);
	adder->met |= 1U << metric;
}

/* Once the default has some weight, the others may no longer be needed. */
static void review_needs(struct adder *adder)
{
	pthread_mutex_lock(&adder->job->lock);
	for (enum jfr_metric metric = 0; metric < JFR_METRICS; metric++)
		if (adder->met & 1U << metric &&
		    !metrics_need(&adder->load->metrics, adder->totals[metric].number))
			adder->needed &= ~(1U << metric);
	pthread_mutex_unlock(&adder->job->lock);
}

static bool add_sample(struct adder *adder, const struct jfr_sample *sample)
{
	bool meets_new = sample->metrics & ~adder->met;

	for (unsigned bits = sample->metrics; bits; bits &= bits - 1) {
		enum jfr_metric metric = (enum jfr_metric)__builtin_ctz(bits);

		adder->totals[metric].events++;
		if (!(adder->met & 1U << metric))
			offer_metric(adder, metric);
		if (adder->needed & 1U << metric && !add_to_metric(adder, metric, sample))
			return false;
	}
	if (meets_new)
		review_needs(adder);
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
	struct cursor cursor = adder->cursor;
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

static void add_part(void *context, size_t index)
{
	struct adder *adder = &((struct job *)context)->adders[index];

	add_samples(adder, adder->load->profile->in_sequence);
}

static void open_adder(struct adder *adder, struct job *job, const struct jfr_events *events,
		       size_t start, size_t end)
{
	*adder = (struct adder){
		.job = job,
		.load = job->load,
		.chunk = &adder->own_chunk,
		.own_chunk = *events->chunk,
		.cursor = cursor_over(span_slice(buffer_span(&events->chunk->bytes), start, end)),
		.thread_type = jfr_type_named(&events->chunk->types, "java.lang.Thread"),
	};
	jfr_events_copy(&adder->events, events, adder->chunk);
	jfr_stacks_open(&adder->stacks, adder->chunk, job->load->profile);
	collector_open(&adder->collector, job->load);
}

static void close_adder(struct adder *adder, struct jfr_summary *summary)
{
	for (size_t i = 0; i < JFR_METRICS; i++) {
		const struct repeat *repeats = adder->repeats[i].items;
		struct jfr_totals *sum = &summary->metrics[i];

		for (size_t trace = 0; trace < adder->repeats[i].count; trace++)
			if (repeats[trace].unweighed)
				tally_weigh_repeats(adder->collector.tally, repeats[trace].stack,
						    weight_of(repeats[trace].unweighed));
		free(adder->repeats[i].items);
		sum->number = adder->totals[i].events ? adder->totals[i].number : sum->number;
		sum->events += adder->totals[i].events;
		sum->truncated += adder->totals[i].truncated;
		sum->unresolved += adder->totals[i].unresolved;
	}
	summary->in_input |= adder->met;
	summary->wall_by_jdk |= adder->events.by_jdk && adder->totals[JFR_WALL].events;
	summary->lacks_methods |= adder->stacks.lacks_methods;
	id_map_release(&adder->origins);
	path_release(&adder->labels);
	collector_close(&adder->collector);
	jfr_stacks_close(&adder->stacks);
	jfr_events_release_copy(&adder->events);
}

static size_t start_of_part(const struct jfr_events *events, size_t part, size_t parts)
{
	if (part == 0 || part == parts)
		return part ? events->chunk->bytes.len : JFR_HEADER_SIZE;
	return events->milestones.items[events->milestones.count * part / parts - 1];
}

bool jfr_add_samples(struct load *load, struct jfr_chunk *chunk, struct jfr_summary *summary,
		     struct error *error)
{
	struct job job = { load, PTHREAD_MUTEX_INITIALIZER,
			   alloc_aligned(PARTS * sizeof(struct adder)) };
	struct jfr_events events;
	bool ok = true;

	jfr_events_open(&events, chunk, &summary->settings);

	size_t parts = load->profile->in_sequence || events.milestones.count < FEWEST_MILESTONES ?
			       1 :
			       PARTS;

	for (size_t i = 0; i < parts; i++)
		open_adder(&job.adders[i], &job, &events, start_of_part(&events, i, parts),
			   start_of_part(&events, i + 1, parts));
	workers_run(workers_count(load->options->threads), parts, add_part, &job);
	for (struct adder *adder = job.adders; adder < job.adders + parts; adder++) {
		jfr_fault(chunk, adder->chunk->fault);
		ok = ok && (!*adder->error.text || error_set(error, "%s", adder->error.text));
		close_adder(adder, summary);
	}
	if (events.throttled.name)
		summary->throttled = events.throttled;
	summary->lost |= events.lost;
	jfr_events_close(&events);
	free(job.adders);
	return ok;
}
