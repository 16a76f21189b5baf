#include "record/sources/runtimes/java/history.h"

#include <sys/param.h>

#include "common/tables/hash.h"

/* The samples that had one stack. */
struct native_call {
	uint64_t stack_hash;
	uint32_t method;
	struct time_extent sampled;
};

/* The difference, or 0 if that would be negative. */
static uint64_t less(uint64_t amount, uint64_t part)
{
	return amount > part ? amount - part : 0;
}

static void add_cpu_reading(struct history *history, struct cpu_reading reading)
{
	if (!history->earliest.time || reading.time < history->earliest.time)
		history->earliest = reading;
	if (reading.time > history->latest.time)
		history->latest = reading;
}

void history_add_glimpse(struct history *history, struct glimpse glimpse)
{
	uint64_t time = glimpse.sample.time;

	if (glimpse.cpu_time != NO_CPU_TIME)
		add_cpu_reading(history, (struct cpu_reading){ time, glimpse.cpu_time });
	if (glimpse.activity == RUNS_JAVA)
		return;
	if (!history->first.sample.stack || time < history->first.sample.time)
		history->first = glimpse;
	if (time > history->last.sample.time)
		history->last = glimpse;
}

void history_add_native_sample(struct history *history, const struct path *stack, uint64_t time)
{
	uint64_t hash = hash_bytes(stack->frames, stack->depth * sizeof(*stack->frames));
	size_t at = 0;

	while (at < history->calls.count && history->calls.items[at].stack_hash != hash)
		at++;
	if (at == history->calls.count)
		LIST_ADD(history->calls,
			 (struct native_call){ hash, .method = stack->frames[stack->depth - 1] });
	time_extent_add(&history->calls.items[at].sampled, time);
}

void history_add_event(struct history *history, struct span type, struct period when)
{
	bool is_transfer = SPAN_ANY(span_starts, type, "jdk.File", "jdk.Socket");

	time_extent_add(&history->events, when.start);
	time_extent_add(&history->events, when.end);
	*(is_transfer ? &history->transfers : &history->waits) += when.end - when.start;
	if (span_is(type, "jdk.ThreadStart"))
		add_cpu_reading(history, (struct cpu_reading){ when.start, 0 });
}

void history_release(struct history *history)
{
	free(history->calls.items);
}

/* The samples of the very call that a glimpse shows: of those in its method, the ones that come
 * nearest to it. The stacks themselves do not compare, as a dump has more frames. */
static const struct native_call *
call_in(const struct history *history, const struct profile *profile, const struct glimpse *glimpse)
{
	const struct stack *stack = glimpse->sample.stack;
	struct span method = profile_title(profile, stack->frames[stack->depth - 1]);
	const struct native_call *found = NULL;

	for (size_t i = 0; i < history->calls.count; i++) {
		const struct native_call *call = &history->calls.items[i];

		if (span_equal(profile_title(profile, call->method), method) &&
		    (!found ||
		     (glimpse == &history->first ? call->sampled.first < found->sampled.first :
						   call->sampled.last > found->sampled.last)))
			found = call;
	}
	return found;
}

/* From when to when it was seen to do anything but what it does in this glimpse. */
static struct time_extent seen_elsewhere(const struct history *history,
					 const struct profile *profile,
					 const struct glimpse *glimpse)
{
	const struct native_call *own = call_in(history, profile, glimpse);
	struct time_extent seen = history->events;

	for (size_t i = 0; i < history->calls.count; i++) {
		if (&history->calls.items[i] == own)
			continue;
		time_extent_add(&seen, history->calls.items[i].sampled.first);
		time_extent_add(&seen, history->calls.items[i].sampled.last);
	}
	return seen;
}

static bool have_one_stack(const struct stack *a, const struct stack *b)
{
	return a->depth == b->depth &&
	       memcmp(a->frames, b->frames, a->depth * sizeof(*a->frames)) == 0;
}

/* How much of a supposed wait its CPU clock allows, beside the one at the other end. */
static uint64_t allowed(const struct history *history, const struct glimpse *glimpse,
			uint64_t length, uint64_t other)
{
	uint64_t span = history->latest.time - history->earliest.time;
	uint64_t ran = less(history->latest.cpu_time, history->earliest.cpu_time);

	if (!span) /* It has ended, or the JVM tells no CPU times. */
		return glimpse->activity == WAITS || glimpse->cpu_time != NO_CPU_TIME ? length : 0;
	if (glimpse->activity == WAITS) /* A carrier runs virtual threads unseen. */
		return MIN(length, less(span, ran));

	/* A transfer's time includes what it ran. A native call that is idle only in part is one
	 * that works on a busy machine. */
	uint64_t idle = less(span, MAX(ran, history->transfers) + history->waits + other);

	return idle >= length - length / 10 ? MIN(length, idle) : 0;
}

struct open_waits history_open_waits(const struct history *history, const struct profile *profile)
{
	const struct glimpse *first = &history->first, *last = &history->last;

	if (!first->sample.stack)
		return (struct open_waits){ 0 };

	uint64_t start = first->sample.time, end = last->sample.time;
	uint64_t woke = seen_elsewhere(history, profile, first).first;
	uint64_t slept = seen_elsewhere(history, profile, last).last;
	bool is_guessed = !woke && !slept &&
			  !have_one_stack(first->sample.stack, last->sample.stack);
	uint64_t turn = woke || slept ? MAX(woke, slept) :
			is_guessed    ? start + (end - start) / 2 :
					start;
	uint64_t opening = less(woke ? woke : turn, start),
		 closing = less(end, slept ? slept : turn);

	return (struct open_waits){ allowed(history, first, opening, closing),
				    allowed(history, last, closing, opening), is_guessed };
}
