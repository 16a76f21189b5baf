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
	uint64_t first_event, last_event; /* The start of one and the end of the other; or 0. */
	struct sample first_dump, last_dump; /* Of those in which it waits. */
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

	sample.stack = copy_of(sample.stack, &finder->dumps, PLAIN_METRIC);
	if (!thread->first_dump.stack || sample.time < thread->first_dump.time)
		thread->first_dump = sample;
	if (sample.time > thread->last_dump.time)
		thread->last_dump = sample;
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

static void note_event(struct thread *thread, uint64_t start, uint64_t end)
{
	if (!thread->first_event || start < thread->first_event)
		thread->first_event = start;
	if (end > thread->last_event)
		thread->last_event = end;
}

static void read_event(struct finder *finder, const struct jfr_type *type, struct cursor fields,
		       const struct jfr_type *threads)
{
	struct jfr_chunk *chunk = &finder->chunk;
	struct jfr_record event, thread;
	struct buffer text = { 0 };
	uint32_t index;

	jfr_take_record(chunk, &fields, type, &event);

	uint64_t start = jfr_time_of(chunk, &event);
	uint64_t end = start + jfr_nanoseconds(chunk, jfr_number(&event, JFR_DURATION));

	finder->has_ended_waits |= jfr_number(&event, JFR_DURATION) &&
				   jfr_field_of(type, JFR_STACK);
	if (span_is(type->name, "jdk.ThreadDump")) {
		jfr_add_text(chunk, &event, JFR_VALUE, &text);
		read_dump(finder, buffer_span(&text), start);
		buffer_release(&text);
	} else if (jfr_find(&event, JFR_THREAD, threads, &index)) {
		jfr_constant(chunk, threads, index, &thread);
		note_event(thread_of(finder, (int64_t)jfr_number(&thread, JFR_OS_THREAD_ID)), start,
			   end);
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

static void add_wait(struct view *view, uint32_t metric, struct sample wait, uint64_t start,
		     uint64_t end)
{
	if (!wait.stack || end < start + NANOSECONDS_PER_MICROSECOND)
		return;
	wait.stack = copy_of(wait.stack, view, metric);
	wait.time = start;
	wait.length = end - start;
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
	for (size_t i = 0; i < threads->count; i++) {
		const struct thread *thread = threads->items[i];
		struct sample first = thread->first_dump, last = thread->last_dump;

		add_wait(view, metric, first, first.time, thread->first_event);
		add_wait(view, metric, last, thread->last_event ? thread->last_event : first.time,
			 last.time);
	}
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
