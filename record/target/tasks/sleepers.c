#include "record/target/tasks/sleepers.h"

#include <errno.h>
#include <unistd.h>

#include "record/system/file.h"
#include "record/system/machine.h"
#include "record/target/tasks/unwind.h"

#define STILL_ASLEEP UINT64_MAX

struct sleeper {
	pid_t pid, tid;
	struct ring switches; /* Never read on, so it keeps the first switch. */
	uint64_t woke; /* 0 if it was not asleep. */
	struct buffer comm, kernel_stack;
	struct stack_copy user_stack;
	const struct task_space *space;
};

static void watch_process(struct sleepers *sleepers, pid_t pid)
{
	struct perf_event_attr wanted = { .context_switch = 1, .clockid = CLOCK_MONOTONIC };
	struct pids threads = pids_of_threads(pid);

	for (size_t i = 0; i < threads.count; i++) {
		struct sleeper sleeper = { .pid = pid, .tid = threads.items[i] };

		if (ring_open(&sleeper.switches, wanted, sleeper.tid, -1, 1)) {
			ARRAY_RESERVE(sleepers->items, sleepers->capacity, sleepers->count + 1);
			sleepers->items[sleepers->count++] = sleeper;
		} else if (errno != ESRCH) {
			sleepers->unwatched++;
		}
	}
	pids_release(&threads);
}

void sleepers_watch(struct sleepers *sleepers, const struct target *target)
{
	struct pids everyone = target->all ? pids_of_machine() : (struct pids){ 0 };
	const struct pids *pids = target->all ? &everyone : &target->pids;

	for (size_t i = 0; i < pids->count; i++)
		watch_process(sleepers, pids->items[i]);
	pids_release(&everyone);
}

/* Settles when the thread woke, if it has switched at all. */
static bool has_switched(struct sleeper *sleeper)
{
	struct buffer storage = { 0 };
	struct task_event event;

	while (sleeper->woke == STILL_ASLEEP && ring_take(&sleeper->switches, &event, &storage))
		if (event.type == PERF_RECORD_SWITCH)
			sleeper->woke = event.misc & PERF_RECORD_MISC_SWITCH_OUT ? 0 : event.time;
	buffer_release(&storage);
	return sleeper->woke != STILL_ASLEEP;
}

static void inspect(struct sleeper *sleeper, struct spaces *spaces)
{
	bool blocked = !strchr("RXZ", pid_state(sleeper->tid));

	file_read(PATH_OF("/proc/%d/comm", sleeper->tid), &sleeper->comm);
	if (blocked) {
		/* Only root may read the stack; its top is open to all. */
		if (!file_read(PATH_OF("/proc/%d/stack", sleeper->tid), &sleeper->kernel_stack) ||
		    !sleeper->kernel_stack.len)
			file_read(PATH_OF("/proc/%d/wchan", sleeper->tid), &sleeper->kernel_stack);
		stack_copy_take(&sleeper->user_stack, sleeper->tid);
		sleeper->space = spaces_add(spaces, sleeper->pid);
	}
	if (has_switched(sleeper)) {
		/* What we read belongs to some later wait. */
		sleeper->kernel_stack.len = 0;
		sleeper->space = NULL;
	} else if (!blocked) {
		sleeper->woke = 0;
	}
}

void sleepers_begin(struct sleepers *sleepers, struct spaces *spaces)
{
	for (size_t i = 0; i < sleepers->count; i++) {
		ring_skip(&sleepers->items[i].switches);
		sleepers->items[i].woke = STILL_ASLEEP;
	}
	for (size_t i = 0; i < sleepers->count; i++)
		inspect(&sleepers->items[i], spaces);
}

static void add_user_frames(struct stack_builder *builder, const struct sleeper *sleeper)
{
	struct call_chain chain;

	unwind(&sleeper->user_stack, builder->spaces, sleeper->space, &chain);
	for (size_t i = 0; i < chain.count; i++)
		builder_add_address(builder, sleeper->space, chain.addresses[i]);
}

/* The lines are "[<0>] name+0x1f/0x80", leaf first. */
static void add_kernel_frames(struct stack_builder *builder, struct span stack)
{
	while (stack.len) {
		struct span line = span_split(&stack, '\n');
		struct span name = span_last_word(span_before(line, span_find(line, '+')));

		if (name.len && !span_is(name, "0"))
			builder_add_name(builder, name);
	}
}

void sleepers_add(struct sleepers *sleepers, struct stack_builder *builder, uint64_t start,
		  uint64_t end)
{
	builder->waits = true;
	if (sleepers->unwatched)
		message("for %zu threads, a wait that began before the recording is left out: run "
			"as root to have it",
			sleepers->unwatched);
	for (size_t i = 0; i < sleepers->count; i++) {
		struct sleeper *sleeper = &sleepers->items[i];
		uint64_t woke = has_switched(sleeper) && sleeper->woke < end ? sleeper->woke : end;
		struct span comm = buffer_span(&sleeper->comm);

		if (woke < start + NANOSECONDS_PER_MICROSECOND || !span_strip_suffix(&comm, "\n"))
			continue;
		if (!builder->options->user_only)
			add_kernel_frames(builder, buffer_span(&sleeper->kernel_stack));
		if (!sleeper->space)
			builder_add_name(builder, SPAN("[waiting at start]"));
		else if (!builder->options->kernel_only)
			add_user_frames(builder, sleeper);
		builder_end_stack(builder, comm, (woke - start) / NANOSECONDS_PER_MICROSECOND);
	}
}

void sleepers_release(struct sleepers *sleepers)
{
	for (size_t i = 0; i < sleepers->count; i++) {
		struct sleeper *sleeper = &sleepers->items[i];

		ring_close(&sleeper->switches);
		buffer_release(&sleeper->comm);
		buffer_release(&sleeper->kernel_stack);
		buffer_release(&sleeper->user_stack.bytes);
	}
	free(sleepers->items);
}
