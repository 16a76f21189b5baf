#include "record/target/tasks/sleepers.h"

#include <errno.h>
#include <unistd.h>

#include "record/system/file.h"
#include "record/system/machine.h"

#define STILL_ASLEEP UINT64_MAX

static void watch_process(struct sleepers *sleepers, pid_t pid)
{
	struct perf_event_attr wanted = { .context_switch = 1, .clockid = CLOCK_MONOTONIC };
	struct pids threads = pids_of_threads(pid);

	for (size_t i = 0; i < threads.count; i++) {
		struct sleeper sleeper = { .pid = pid, .tid = threads.items[i] };

		if (ring_open(&sleeper.switches, wanted, sleeper.tid, -1, 1))
			LIST_ADD(*sleepers, sleeper);
		else if (errno != ESRCH)
			sleepers->unwatched++;
	}
	pids_release(&threads);
}

void sleepers_watch(struct sleepers *sleepers, const struct target *target)
{
	struct pids pids = target_processes(target);

	for (size_t i = 0; i < pids.count; i++)
		watch_process(sleepers, pids.items[i]);
	pids_release(&pids);
}

/* Settles when the thread woke, if it has switched at all. */
static bool has_switched(struct sleeper *sleeper, uint64_t start)
{
	struct buffer storage = { 0 };
	struct task_event event;

	while (sleeper->woke == STILL_ASLEEP && ring_take(&sleeper->switches, &event, &storage))
		if (event.type == PERF_RECORD_SWITCH && event.time >= start)
			sleeper->woke = event.misc & PERF_RECORD_MISC_SWITCH_OUT ? 0 : event.time;
	buffer_release(&storage);
	return sleeper->woke != STILL_ASLEEP;
}

static void inspect(struct sleeper *sleeper, uint64_t start)
{
	bool blocked = !strchr("RXZ", pid_state(sleeper->tid));

	file_read(PATH_OF("/proc/%d/comm", sleeper->tid), &sleeper->comm);
	if (blocked) {
		/* Only root may read the stack; its top is open to all. */
		if (!file_read(PATH_OF("/proc/%d/stack", sleeper->tid), &sleeper->kernel_stack) ||
		    !sleeper->kernel_stack.len)
			file_read(PATH_OF("/proc/%d/wchan", sleeper->tid), &sleeper->kernel_stack);
		stack_copy_take(&sleeper->user_stack, sleeper->tid);
		sleeper->has_stack = true;
	}
	if (has_switched(sleeper, start)) {
		/* What we read belongs to some later wait. */
		sleeper->kernel_stack.len = 0;
		sleeper->has_stack = false;
	} else if (!blocked) {
		sleeper->woke = 0;
	}
}

uint64_t sleepers_begin(struct sleepers *sleepers)
{
	for (size_t i = 0; i < sleepers->count; i++) {
		ring_skip(&sleepers->items[i].switches);
		sleepers->items[i].woke = STILL_ASLEEP;
	}
	return sleepers->start = machine_time(CLOCK_MONOTONIC);
}

void sleepers_inspect(struct sleepers *sleepers, struct spaces *spaces)
{
	for (size_t i = 0; i < sleepers->count; i++) {
		struct sleeper *sleeper = &sleepers->items[i];

		inspect(sleeper, sleepers->start);
		if (spaces && sleeper->has_stack)
			sleeper->space = spaces_add(spaces, sleeper->pid);
	}
	if (sleepers->unwatched)
		message("for %zu threads, a wait that began before the recording is left out: run "
			"as root to have it",
			sleepers->unwatched);
}

/* The lines are "[<0>] name+0x1f/0x80". */
bool sleepers_take_frame(struct span *kernel_stack, struct span *name)
{
	while (kernel_stack->len) {
		struct span line = span_split(kernel_stack, '\n');

		*name = span_last_word(span_before(line, span_find(line, '+')));
		if (name->len && !span_is(*name, "0"))
			return true;
	}
	return false;
}

static void add_user_frames(struct stack_builder *builder, const struct sleeper *sleeper)
{
	struct call_chain chain;

	unwind(&sleeper->user_stack, builder->spaces, sleeper->space, &chain);
	for (size_t i = 0; i < chain.count; i++)
		builder_add_address(builder, sleeper->space, chain.addresses[i]);
}

static void add_kernel_frames(struct stack_builder *builder, struct span stack)
{
	for (struct span name; sleepers_take_frame(&stack, &name);)
		builder_add_name(builder, name);
}

void sleepers_add(struct sleepers *sleepers, struct stack_builder *builder, uint64_t end)
{
	uint64_t start = sleepers->start;

	builder->waits = true;
	for (size_t i = 0; i < sleepers->count; i++) {
		struct sleeper *sleeper = &sleepers->items[i];
		uint64_t woke = has_switched(sleeper, start) && sleeper->woke < end ?
					sleeper->woke :
					end;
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
	*sleepers = (struct sleepers){ 0 };
}
