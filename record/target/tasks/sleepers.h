/* sleepers.h - threads that were already blocked when the recording began.
 *
 * A tracer learns of a wait when it starts, so it misses these: all of them in a deadlock.
 * Their stacks are read from /proc, which does not disturb them. A zeroed set is empty. */
#ifndef RECORD_TARGET_TASKS_SLEEPERS_H
#define RECORD_TARGET_TASKS_SLEEPERS_H

#include "record/target/tasks/stack-builder.h"

struct sleepers {
	struct sleeper *items;
	size_t count, capacity;
	size_t unwatched;
};

/* Call this just before the tracer starts recording, and sleepers_begin() just after. */
void sleepers_watch(struct sleepers *sleepers, const struct target *target);
void sleepers_begin(struct sleepers *sleepers, struct spaces *spaces);

/* Adds each one's wait between those times, in microseconds. */
void sleepers_add(struct sleepers *sleepers, struct stack_builder *builder, uint64_t start,
		  uint64_t end);

void sleepers_release(struct sleepers *sleepers);

#endif
