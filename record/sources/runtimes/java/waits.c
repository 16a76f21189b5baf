#include "record/sources/runtimes/java/waits.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/tables/dict.h"
#include "formats/jfr/record.h"
#include "record/sources/runtimes/profiler.h"
#include "record/system/file.h"
#include "record/system/machine.h"

/* Times are in nanoseconds since 1970. */
struct thread {
	uint64_t last_event;
	uint64_t first_chunk; /* The start of the earliest one in whose dump it waits. */
	struct sample dumped; /* From the latest such dump. */
};

struct finder {
	struct view dumps; /* Only holds the stacks. */
	struct jfr_chunk chunk;
	bool has_ended_waits;
	struct dict threads; /* By the system's id. */
};

static struct thread *thread_of(struct finder *finder, int64_t tid)
{
	return dict_add(&finder->threads, DICT_KEY(tid), sizeof(struct thread));
}

static struct stack *copy_of(const struct stack *stack, struct view *view, uint32_t metric)
{
	struct stack *copy = view_new_stack(view, stack->depth, metric);

	memcpy(copy->frames, stack->frames, stack->depth * sizeof(*stack->frames));
	return copy;
}

static void note_waiter(struct finder *finder, struct sample sample)
{
	struct thread *thread = thread_of(
		finder, labels_number(profile_labels(finder->dumps.profile, sample.labels), "tid"));

	if (!thread->first_chunk || finder->chunk.start_time < thread->first_chunk)
		thread->first_chunk = finder->chunk.start_time;
	if (sample.time < thread->dumped.time)
		return;
	thread->dumped = sample;
	thread->dumped.stack = copy_of(sample.stack, &finder->dumps, PLAIN_METRIC);
}

static void read_dump(struct finder *finder, struct span text, uint64_t time)
{
	const struct read_options options = { .by_thread = true,
					      .states = "BLOCKED,WAITING,TIMED_WAITING" };
	struct report unsaid = { 0 };
	struct view dump = { 0 };
	struct input in;

	if (!input_adopt(&in, file_in_memory(text), "the thread dump", &ERROR_INIT))
		return;

	bool ok = load_input(&dump, finder->dumps.profile, &options, &in, &unsaid, &ERROR_INIT);

	for (size_t i = 0; ok && i < dump.samples.count; i++) {
		dump.samples.items[i].time = time;
		note_waiter(finder, dump.samples.items[i]);
	}
	view_release(&dump);
	report_drop_remarks(&unsaid);
	input_close(&in);
}

static void read_event(struct finder *finder, const struct jfr_type *type, struct cursor fields,
		       const struct jfr_type *threads)
{
	struct jfr_chunk *chunk = &finder->chunk;
	struct jfr_record event, thread;
	struct buffer text = { 0 };
	uint32_t index;

	jfr_take_record(chunk, &fields, type, &event);

	uint64_t ticks = jfr_number(&event, JFR_START_TIME) + jfr_number(&event, JFR_DURATION);
	uint64_t end = chunk->start_time +
		       (ticks > chunk->start_ticks ?
				jfr_nanoseconds(chunk, ticks - chunk->start_ticks) :
				0);

	finder->has_ended_waits |= jfr_number(&event, JFR_DURATION) &&
				   jfr_field_of(type, JFR_STACK);
	if (span_is(type->name, "jdk.ThreadDump")) {
		jfr_add_text(chunk, &event, JFR_VALUE, &text);
		read_dump(finder, buffer_span(&text), end);
		buffer_release(&text);
	} else if (jfr_find(&event, JFR_THREAD, threads, &index)) {
		jfr_constant(chunk, threads, index, &thread);

		uint64_t *last = &thread_of(finder, (int64_t)jfr_number(&thread, JFR_OS_THREAD_ID))
					  ->last_event;

		*last = end > *last ? end : *last;
	}
}

static void read_chunk(struct finder *finder)
{
	struct jfr_chunk *chunk = &finder->chunk;
	const struct jfr_type *threads = jfr_type_named(&chunk->types, "java.lang.Thread"), *type;
	struct jfr_event event;

	for (struct cursor at = jfr_cursor_at(chunk, JFR_HEADER_SIZE); jfr_next_event(&at, &event);)
		if (event.type_id == JFR_CHECKPOINT_EVENT)
			jfr_index_pools(chunk, event.fields);
	for (struct cursor at = jfr_cursor_at(chunk, JFR_HEADER_SIZE); jfr_next_event(&at, &event);)
		if (event.type_id > JFR_CHECKPOINT_EVENT &&
		    (type = jfr_type_of(&chunk->types, event.type_id)))
			read_event(finder, type, event.fields, threads);
}

static void add_wait(struct view *view, uint32_t metric, const struct thread *thread)
{
	uint64_t since = thread->last_event > thread->first_chunk ? thread->last_event :
								    thread->first_chunk;
	struct sample wait = thread->dumped;

	if (wait.time <
	    since + NANOSECONDS_PER_MICROSECOND) /* It has ended since, or there is none. */
		return;
	wait.stack = copy_of(wait.stack, view, metric);
	wait.length = wait.time - since;
	wait.time = since;
	wait.weight = wait.stack->weight = weight_of(wait.length / NANOSECONDS_PER_MICROSECOND);
	ARRAY_RESERVE(view->stacks, view->capacity, view->count + 1);
	view->stacks[view->count++] = wait.stack;
	view->total = weight_add(view->total, wait.weight);
	if (view->holds & WANTS_SAMPLES)
		LIST_ADD(view->samples, wait);
}

/* A fault in the capture only ends the search: it is told when the other waits are read. */
static void find(struct finder *finder, int capture)
{
	struct profile *profile = finder->dumps.profile;
	unsigned wants = profile->wants;
	struct input in;

	lseek(capture, 0, SEEK_SET);
	if (!input_adopt(&in, fcntl(capture, F_DUPFD_CLOEXEC, 0), "the capture", &ERROR_INIT))
		return;
	profile->wants |= WANTS_LABELS;
	for (struct jfr_input input = { .in = &in };
	     jfr_chunk_claim(&finder->chunk, &input, &ERROR_INIT) && finder->chunk.bytes.len &&
	     jfr_chunk_load(&finder->chunk, &in, &ERROR_INIT);)
		read_chunk(finder);
	profile->wants = wants;
	jfr_chunk_release(&finder->chunk);
	input_close(&in);
}

static void add_waits(struct view *view, const struct dict *threads)
{
	uint32_t metric = view->count ? view->stacks[0]->metric : PLAIN_METRIC;

	view->metrics.items[metric].chosen = view->metrics.items[metric].is_rooted_in_threads =
		true;
	for (size_t i = 0; i < threads->count; i++)
		add_wait(view, metric, threads->items[i]);
	if (view->holds & WANTS_TIMES)
		view_set_origin(view);
}

bool waits_load(const struct plan *plan, struct outcome *outcome, struct view *view,
		struct error *error)
{
	struct finder finder = { .dumps = { .profile = view->profile } };

	find(&finder, outcome->capture);

	bool ok = finder.has_ended_waits || !finder.threads.count ?
			  profiler_load(plan, outcome, weight_of(NANOSECONDS_PER_MICROSECOND), view,
					error) :
			  profiler_load_nothing(plan, outcome, view, error);

	if (ok)
		add_waits(view, &finder.threads);
	dict_release(&finder.threads);
	view_release(&finder.dumps);
	return ok;
}
