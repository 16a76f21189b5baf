/* sleepers.h - threads that were already blocked when the recording began.
 *
 * A tracer learns of a wait when it starts, so it misses these: all of them in a deadlock.
 * Their stacks are read from /proc, which does not disturb them. A zeroed set is empty. */
#ifndef RECORD_TARGET_TASKS_SLEEPERS_H
#define RECORD_TARGET_TASKS_SLEEPERS_H

#include "record/target/tasks/stack-builder.h"
#include "record/target/tasks/unwind.h"

struct sleeper {
	pid_t pid, tid;
	struct ring switches; /* When full it drops new records, so the first switch stays. */
	uint64_t woke; /* 0 if it was not asleep. */
	bool has_stack; /* It did not wake before the stacks were read. */
	struct buffer comm, kernel_stack;
	struct stack_copy user_stack;
	const struct task_space *space;
};

struct sleepers {
	struct sleeper *items;
	size_t count, capacity;
	size_t unwatched;
	uint64_t start;
};

/* Call this just before the events are turned on, and the next two just after. */
void sleepers_watch(struct sleepers *sleepers, const struct target *target);

/* Returns the time from which their waits count. */
uint64_t sleepers_begin(struct sleepers *sleepers);

/* Reads their stacks. `spaces` are needed only by sleepers_add(). */
void sleepers_inspect(struct sleepers *sleepers, struct spaces *spaces);

/* Takes the innermost frame off a sleeper's kernel stack. */
bool sleepers_take_frame(struct span *kernel_stack, struct span *name);

/* Adds each one's wait up to that time, in microseconds. */
void sleepers_add(struct sleepers *sleepers, struct stack_builder *builder, uint64_t end);

void sleepers_release(struct sleepers *sleepers);

#endif
