#include "record/sources/runtimes/java/waits.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/tables/dict.h"
#include "formats/jfr/stacks.h"
#include "record/sources/runtimes/java/glimpses.h"
#include "record/sources/runtimes/profiler.h"
#include "record/system/file.h"
#include "record/system/machine.h"

/* In nanoseconds since 1970, as all times here. Zeroed, it holds none. */
struct stretch {
	uint64_t start, end;
};

struct native_call {
	uint32_t method;
	struct stretch sampled;
};

struct cpu_reading {
	uint64_t time, cpu_time;
};

struct thread {
	struct stretch events; /* Other than samples in native calls. */
	LIST_OF(struct native_call) calls;
	uint64_t timed_waits; /* Their sum. */
	struct glimpse first, last; /* Of those in which it may wait. */
	struct cpu_reading earliest, latest;
};

struct finder {
	struct view dumps; /* Only holds the stacks. */
	struct jfr_chunk chunk;
	struct jfr_stacks stacks;
	struct path trace;
	bool has_ended_waits, lacks_cpu_times;
	struct dict threads; /* By the system's id. */
};

static void widen(struct stretch *stretch, struct stretch part)
{
	if (!stretch->start || part.start < stretch->start)
		stretch->start = part.start;
	if (part.end > stretch->end)
		stretch->end = part.end;
}

/* The difference, or 0 if that would be negative. */
static uint64_t less(uint64_t amount, uint64_t part)
{
	return amount > part ? amount - part : 0;
}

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

static void note_cpu_time(struct thread *thread, struct cpu_reading reading)
{
	if (!thread->earliest.time || reading.time < thread->earliest.time)
		thread->earliest = reading;
	if (reading.time > thread->latest.time)
		thread->latest = reading;
}

static void note_glimpse(void *context, struct glimpse glimpse)
{
	struct finder *finder = context;
	struct thread *thread = thread_of(finder, glimpse.tid);
	uint64_t time = glimpse.sample.time;

	if (glimpse.cpu_time == NO_CPU_TIME)
		finder->lacks_cpu_times = true;
	else
		note_cpu_time(thread, (struct cpu_reading){ time, glimpse.cpu_time });
	if (glimpse.activity == RUNS_JAVA)
		return;
	glimpse.sample.stack = copy_of(glimpse.sample.stack, &finder->dumps, PLAIN_METRIC);
	if (!thread->first.sample.stack || time < thread->first.sample.time)
		thread->first = glimpse;
	if (time > thread->last.sample.time)
		thread->last = glimpse;
}

/* The innermost frame of an event's stack, if it has one. */
static bool find_leaf(struct finder *finder, const struct jfr_record *event, uint32_t *leaf)
{
	uint32_t index;

	finder->trace.depth = 0;
	if (jfr_stacks_find(&finder->stacks, event, &index))
		jfr_stacks_push(&finder->stacks, index, &finder->trace);
	if (finder->trace.depth)
		*leaf = finder->trace.frames[finder->trace.depth - 1];
	return finder->trace.depth;
}

static struct native_call *call_of(struct thread *thread, uint32_t method)
{
	size_t at = 0;

	while (at < thread->calls.count && thread->calls.items[at].method != method)
		at++;
	if (at == thread->calls.count)
		LIST_ADD(thread->calls, (struct native_call){ .method = method });
	return &thread->calls.items[at];
}

static void note_event(struct finder *finder, struct thread *thread, const struct jfr_record *event,
		       struct stretch when)
{
	uint32_t method;

	if (span_is(event->type->name, "jdk.NativeMethodSample") &&
	    find_leaf(finder, event, &method))
		widen(&call_of(thread, method)->sampled, when);
	else
		widen(&thread->events, when);
	if (span_is(event->type->name, "jdk.ThreadStart"))
		note_cpu_time(thread, (struct cpu_reading){ when.start, 0 });
	thread->timed_waits += when.end - when.start;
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
			   thread_of(finder, (int64_t)jfr_number(&thread, JFR_OS_THREAD_ID)),
			   &event, (struct stretch){ start, end });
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

/* From when to when the thread was seen to do anything but what it does in this glimpse. */
static struct stretch seen_elsewhere(const struct profile *profile, const struct thread *thread,
				     const struct glimpse *glimpse)
{
	const struct stack *stack = glimpse->sample.stack;
	struct span leaf = profile_title(profile, stack->frames[stack->depth - 1]);
	struct stretch seen = thread->events;

	for (size_t i = 0; i < thread->calls.count; i++)
		if (!span_equal(profile_title(profile, thread->calls.items[i].method), leaf))
			widen(&seen, thread->calls.items[i].sampled);
	return seen;
}

/* The time in which it was neither on a CPU nor in a wait that the recorder timed. */
static uint64_t unexplained_time(const struct thread *thread)
{
	return less(thread->latest.time - thread->earliest.time,
		    less(thread->latest.cpu_time, thread->earliest.cpu_time) + thread->timed_waits);
}

/* A native call counts only for the time that nothing else explains. */
static uint64_t part_waited(const struct glimpse *glimpse, uint64_t length, uint64_t unexplained)
{
	return glimpse->activity == WAITS || length < unexplained ? length : unexplained;
}

static void add_waits_of(struct view *view, uint32_t metric, const struct thread *thread)
{
	const struct glimpse *first = &thread->first, *last = &thread->last;
	uint64_t start = first->sample.time, end = last->sample.time;
	uint64_t woke = seen_elsewhere(view->profile, thread, first).start;
	uint64_t slept = seen_elsewhere(view->profile, thread, last).end;
	uint64_t opening = less(woke ? woke : slept, start);
	uint64_t closing = less(end, slept ? slept : start);
	uint64_t unexplained = unexplained_time(thread);
	uint64_t last_wait = part_waited(last, closing, less(unexplained, opening));

	add_wait(view, metric, first->sample, start,
		 part_waited(first, opening, less(unexplained, closing)));
	add_wait(view, metric, last->sample, end - last_wait, last_wait);
}

static void add_waits(struct view *view, const struct dict *threads)
{
	uint32_t metric = view->count ? view->stacks[0]->metric : PLAIN_METRIC;

	view->metrics.items[metric].chosen = view->metrics.items[metric].is_rooted_in_threads =
		true;
	for (size_t i = 0; i < threads->count; i++) {
		const struct thread *thread = threads->items[i];

		if (thread->first.sample.stack)
			add_waits_of(view, metric, thread);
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
	if (finder.lacks_cpu_times)
		message("before JDK 11, a read that outlasts the recording goes unseen; --native "
			"shows it");
	for (size_t i = 0; i < finder.threads.count; i++)
		free(((struct thread *)finder.threads.items[i])->calls.items);
	dict_release(&finder.threads);
	view_release(&finder.dumps);
	return ok;
}
