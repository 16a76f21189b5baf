#include "record/sources/runtimes/java/waits.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/tables/dict.h"
#include "formats/jfr/stacks.h"
#include "record/sources/runtimes/java/history.h"
#include "record/sources/runtimes/profiler.h"
#include "record/system/file.h"
#include "record/system/machine.h"

struct finder {
	struct view dumps; /* Only holds the stacks. */
	struct jfr_chunk chunk;
	struct jfr_stacks stacks;
	struct path trace;
	bool has_ended_waits, lacks_cpu_times;
	struct dict threads; /* Their histories, by the system's id. */
};

static struct history *history_of(struct finder *finder, int64_t tid)
{
	return dict_add(&finder->threads, DICT_KEY(tid), sizeof(struct history));
}

static struct stack *copy_of(const struct stack *stack, struct view *view, uint32_t metric)
{
	struct stack *copy = view_new_stack(view, stack->depth, metric);

	memcpy(copy->frames, stack->frames, stack->depth * sizeof(*stack->frames));
	return copy;
}

static void note_glimpse(void *context, struct glimpse glimpse)
{
	struct finder *finder = context;

	finder->lacks_cpu_times |= glimpse.cpu_time == NO_CPU_TIME;
	if (glimpse.activity != RUNS_JAVA)
		glimpse.sample.stack = copy_of(glimpse.sample.stack, &finder->dumps, PLAIN_METRIC);
	history_add_glimpse(history_of(finder, glimpse.tid), glimpse);
}

static void note_event(struct finder *finder, struct history *history,
		       const struct jfr_record *event, struct period when)
{
	uint32_t index;

	finder->trace.depth = 0;
	if (span_is(event->type->name, "jdk.NativeMethodSample") &&
	    jfr_stacks_find(&finder->stacks, event, &index))
		jfr_stacks_push(&finder->stacks, index, &finder->trace);
	if (finder->trace.depth)
		history_add_native_sample(history, &finder->trace, when.start);
	else
		history_add_event(history, event->type->name, when);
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
		glimpses_visit(buffer_span(&text), start, finder->dumps.profile, note_glimpse,
			       finder);
		buffer_release(&text);
	} else if (jfr_find(&event, JFR_THREAD, threads, &index)) {
		jfr_constant(chunk, threads, index, &thread);
		note_event(finder,
			   history_of(finder, (int64_t)jfr_number(&thread, JFR_OS_THREAD_ID)),
			   &event, (struct period){ start, end });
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
	jfr_stacks_open(&finder->stacks, chunk, finder->dumps.profile);
	for (struct cursor at = jfr_cursor_at(chunk, JFR_HEADER_SIZE); jfr_next_event(&at, &event);)
		if (event.type_id > JFR_CHECKPOINT_EVENT &&
		    (type = jfr_type_of(&chunk->types, event.type_id)))
			read_event(finder, type, event.fields, threads);
	jfr_stacks_close(&finder->stacks);
}

static void add_wait(struct view *view, uint32_t metric, struct sample wait, uint64_t start,
		     uint64_t length)
{
	if (length < NANOSECONDS_PER_MICROSECOND)
		return;
	wait.stack = copy_of(wait.stack, view, metric);
	wait.time = start;
	wait.length = length;
	wait.weight = wait.stack->weight = weight_of(length / NANOSECONDS_PER_MICROSECOND);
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
	path_release(&finder->trace);
	input_close(&in);
}

static struct stack *marked(const struct stack *stack, struct view *holder)
{
	struct stack *copy = view_new_stack(holder, stack->depth + 1, PLAIN_METRIC);

	memcpy(copy->frames, stack->frames, stack->depth * sizeof(*stack->frames));
	copy->frames[stack->depth] = profile_name(holder->profile, SPAN("[estimated]"));
	return copy;
}

static void add_waits(struct view *view, const struct dict *threads, struct view *holder)
{
	uint32_t metric = view->count ? view->stacks[0]->metric : PLAIN_METRIC;

	view->metrics.items[metric].chosen = view->metrics.items[metric].is_rooted_in_threads =
		true;
	for (size_t i = 0; i < threads->count; i++) {
		const struct history *history = threads->items[i];
		struct sample first = history->first.sample, last = history->last.sample;
		struct open_waits waits = history_open_waits(history, view->profile);

		if (waits.is_guessed) {
			first.stack = marked(first.stack, holder);
			last.stack = marked(last.stack, holder);
		}
		add_wait(view, metric, first, first.time, waits.opening);
		add_wait(view, metric, last, last.time - waits.closing, waits.closing);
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
		add_waits(view, &finder.threads, &finder.dumps);
	if (finder.lacks_cpu_times)
		message("before JDK 11, a read that outlasts the recording goes unseen; --native "
			"shows it");
	for (size_t i = 0; i < finder.threads.count; i++)
		history_release(finder.threads.items[i]);
	dict_release(&finder.threads);
	view_release(&finder.dumps);
	return ok;
}
