#include "formats/jfr/samples.h"

#include "formats/jfr/stacks.h"
#include "formats/shared/collector.h"

/* Events repeat their stacks, so most are added without a look at the frames. */
struct repeat {
	struct stack *stack;
	uint64_t owed; /* The weight that its stack is still to be given. */
	bool truncated;
};

/* The same over all chunks, since a stack can be given it only when no other thread adds. */
struct debt {
	struct stack *stack;
	weight_t weight;
};

struct jfr_adder {
	struct load *load;
	pthread_mutex_t *lock;
	const uint64_t *intervals;
	struct collector collector;
	struct jfr_summary summary;
	unsigned met, needed; /* A bit for each metric. */
	struct dict debts; /* By stack. */

	/* Of the chunk in hand. */
	struct jfr_chunk *chunk;
	struct jfr_events *events;
	weight_t steps[JFR_METRICS]; /* What an event's weight of one adds. */
	struct jfr_stacks stacks;
	const struct jfr_type *thread_type;
	struct memo labels; /* By origin. */
	struct origin {
		const struct jfr_type *type;
		uint64_t thread, state;
	} latest; /* A thread's events come in batches. */
	struct repeat *repeats[JFR_METRICS]; /* By the index of a stack trace; then one for none. */
};

static uint32_t add_labels(struct jfr_adder *adder, const struct jfr_record *event)
{
	struct buffer name = { 0 }, state_name = { 0 };
	struct jfr_record record;
	int64_t tid = -1;

	if (jfr_follow(adder->chunk, event, JFR_THREAD, adder->thread_type, &record)) {
		if (!jfr_text(adder->chunk, &record, JFR_NAME, &name).len)
			jfr_add_text(adder->chunk, &record, JFR_OS_NAME, &name);
		tid = (int64_t)jfr_number(&record, JFR_OS_THREAD_ID);
	}
	/* Only a virtual thread lacks an id from the system, and most of those have no name. */
	if (!name.len && !tid)
		buffer_add_string(&name, "[virtual thread]");
	if (jfr_follow(adder->chunk, event, JFR_STATE, adder->events->states, &record))
		jfr_add_text(adder->chunk, &record, JFR_NAME, &state_name);

	struct span bare_state = buffer_span(&state_name);

	/* async-profiler gives this state to its samples of CPU time. */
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

static uint32_t labels_of(struct jfr_adder *adder, const struct jfr_record *event)
{
	struct origin origin = { event->type, jfr_key(event, JFR_THREAD),
				 jfr_key(event, JFR_STATE) };
	uint32_t id = adder->collector.labels;

	if (!(adder->load->profile->wants & WANTS_LABELS) ||
	    span_equal(DICT_KEY(origin), DICT_KEY(adder->latest)))
		return id;

	struct fingerprint print = fingerprint_of(DICT_KEY(origin));

	adder->latest = origin;
	if (!memo_get(&adder->labels, print, &id))
		memo_put(&adder->labels, print, id = add_labels(adder, event));
	return id;
}

static bool add_to_metric(struct jfr_adder *adder, enum jfr_metric metric,
			  const struct jfr_sample *sample, struct error *error)
{
	struct collector *collector = &adder->collector;
	struct jfr_totals *totals = &adder->summary.metrics[metric];
	uint32_t trace, no_trace = (uint32_t)jfr_pool_size(adder->stacks.type);

	if (!jfr_stacks_find(&adder->stacks, &sample->record, &trace)) {
		trace = no_trace;
		totals->unresolved += jfr_key(&sample->record, JFR_STACK) != 0;
	}
	if (!adder->repeats[metric])
		adder->repeats[metric] = alloc_zeroed((size_t)no_trace + 1, sizeof(struct repeat));

	struct repeat *repeat = &adder->repeats[metric][trace];
	weight_t weight = weight_times(adder->steps[metric], sample->weight);

	collector->labels = labels_of(adder, &sample->record);
	collector->time = jfr_time_of(adder->chunk, &sample->record);
	collector->length = sample->length;
	if (repeat->stack && !adder->load->profile->in_sequence &&
	    sample->weight <= UINT64_MAX - repeat->owed) {
		collector_log_repeat(collector, repeat->stack, weight);
		repeat->owed += sample->weight;
	} else {
		collector->path.depth = 0;
		repeat->truncated = trace != no_trace &&
				    !jfr_stacks_push(&adder->stacks, trace, &collector->path);
		if (adder->chunk->fault)
			return true;
		if (!collector_add(collector, totals->id, weight, error))
			return false;
		repeat->stack = collector_latest(collector);
	}
	totals->truncated += repeat->truncated;
	return true;
}

static void offer_metric(struct jfr_adder *adder, enum jfr_metric metric)
{
	struct metrics *metrics = &adder->load->metrics;
	const char *name = jfr_metric_names[metric].name;
	uint32_t id = metrics_describe(
		metrics, (struct metric){ name, unit_named(jfr_metric_names[metric].unit),
					  .interval = adder->intervals[metric] });

	pthread_mutex_lock(adder->lock);
	metrics_offer(metrics, id, span_of(name), false);
	if (metric == JFR_CPU)
		metrics_prefer(metrics, id);
	adder->needed |= (unsigned)metrics_need(metrics, id) << metric;
	pthread_mutex_unlock(adder->lock);
	adder->summary.metrics[metric].id = id;
	adder->met |= 1U << metric;
}

/* Once the default has some weight, the others may no longer be needed. */
static void review_needs(struct jfr_adder *adder)
{
	pthread_mutex_lock(adder->lock);
	for (enum jfr_metric metric = 0; metric < JFR_METRICS; metric++)
		if (adder->met & 1U << metric &&
		    !metrics_need(&adder->load->metrics, adder->summary.metrics[metric].id))
			adder->needed &= ~(1U << metric);
	pthread_mutex_unlock(adder->lock);
}

static bool add_sample(struct jfr_adder *adder, const struct jfr_sample *sample,
		       struct error *error)
{
	bool meets_new = sample->metrics & ~adder->met;

	for (unsigned bits = sample->metrics; bits; bits &= bits - 1) {
		enum jfr_metric metric = (enum jfr_metric)__builtin_ctz(bits);

		adder->summary.metrics[metric].events++;
		if (!(adder->met & 1U << metric))
			offer_metric(adder, metric);
		if (adder->needed & 1U << metric && !add_to_metric(adder, metric, sample, error))
			return false;
	}
	if (meets_new)
		review_needs(adder);
	return true;
}

struct timed {
	uint64_t time;
	struct span event;
};

static int by_time(const void *left, const void *right)
{
	const struct timed *a = left, *b = right;

	return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->event.ptr, b->event.ptr);
}

static bool add_as_written(struct jfr_adder *adder, struct cursor cursor, struct error *error)
{
	struct jfr_sample sample;

	while (jfr_events_next(adder->events, &cursor, &sample))
		if (!add_sample(adder, &sample, error))
			return false;
	return true;
}

/* Each thread's events are written in batches, so a flame chart has to put them in order. */
static bool add_in_time_order(struct jfr_adder *adder, struct cursor cursor, struct error *error)
{
	LIST_OF(struct timed) all = { 0 };
	struct jfr_sample sample;
	bool ok = true;

	while (jfr_events_next(adder->events, &cursor, &sample))
		LIST_ADD(all,
			 (struct timed){ jfr_time_of(adder->chunk, &sample.record), sample.event });
	LIST_SORT(all, by_time);
	for (size_t i = 0; ok && i < all.count; i++)
		ok = add_as_written(adder, cursor_over(all.items[i].event), error);
	free(all.items);
	return ok;
}

static void note_debts(struct jfr_adder *adder, const struct repeat *repeats, weight_t step)
{
	for (size_t i = 0; repeats && i <= jfr_pool_size(adder->stacks.type); i++) {
		uintptr_t key = (uintptr_t)repeats[i].stack;

		if (!repeats[i].owed)
			continue;

		struct debt *debt = dict_add(&adder->debts, DICT_KEY(key), sizeof(*debt));

		debt->stack = repeats[i].stack;
		debt->weight = weight_add(debt->weight, weight_times(step, repeats[i].owed));
	}
}

/* The JDK samples faster while any other recording asks for that. */
static weight_t step_of(uint64_t interval, uint64_t first)
{
	return interval && first ? weight_of(interval) / first : WEIGHT_ONE;
}

bool jfr_adder_add(struct jfr_adder *adder, struct jfr_events *events, struct error *error)
{
	struct cursor cursor = jfr_cursor_at(events->chunk, JFR_HEADER_SIZE);
	uint64_t earlier_wall_events = adder->summary.metrics[JFR_WALL].events;

	adder->chunk = events->chunk;
	adder->events = events;
	for (enum jfr_metric metric = 0; metric < JFR_METRICS; metric++)
		adder->steps[metric] = step_of(jfr_events_interval(events, metric),
					       adder->intervals[metric]);
	adder->thread_type = jfr_type_named(&adder->chunk->types, "java.lang.Thread");
	adder->latest = (struct origin){ 0 };
	jfr_stacks_open(&adder->stacks, adder->chunk, adder->load->profile);

	bool ok = adder->load->profile->in_sequence ? add_in_time_order(adder, cursor, error) :
						      add_as_written(adder, cursor, error);

	adder->summary.wall_by_jdk |= events->by_jdk &&
				      adder->summary.metrics[JFR_WALL].events > earlier_wall_events;
	adder->summary.lacks_methods |= adder->stacks.lacks_methods;
	for (size_t i = 0; i < JFR_METRICS; i++) {
		note_debts(adder, adder->repeats[i], adder->steps[i]);
		free(adder->repeats[i]);
		adder->repeats[i] = NULL;
	}
	memo_release(&adder->labels);
	jfr_stacks_close(&adder->stacks);
	return ok;
}

struct jfr_adder *jfr_adder_open(struct load *load, pthread_mutex_t *lock,
				 const uint64_t *intervals)
{
	struct jfr_adder *adder = alloc_zeroed(1, sizeof(*adder));

	adder->load = load;
	adder->lock = lock;
	adder->intervals = intervals;
	collector_open(&adder->collector, load);
	return adder;
}

unsigned jfr_adder_close(struct jfr_adder *adder, struct jfr_summary *summary)
{
	unsigned met = adder->met;

	for (size_t i = 0; i < adder->debts.count; i++) {
		const struct debt *debt = adder->debts.items[i];

		tally_weigh_repeats(adder->collector.tally, debt->stack, debt->weight);
	}
	for (size_t i = 0; i < JFR_METRICS; i++) {
		struct jfr_totals *sum = &summary->metrics[i], own = adder->summary.metrics[i];

		sum->id = own.events ? own.id : sum->id;
		sum->events += own.events;
		sum->truncated += own.truncated;
		sum->unresolved += own.unresolved;
	}
	summary->wall_by_jdk |= adder->summary.wall_by_jdk;
	summary->lacks_methods |= adder->summary.lacks_methods;
	collector_close(&adder->collector);
	dict_release(&adder->debts);
	free(adder);
	return met;
}
