/* unwind.h - the user stack of a blocked thread, without stopping it.
 *
 * ptrace would give all its registers, but makes some system calls fail with EINTR. /proc gives
 * only the stack pointer and the program counter, which is mostly enough. */
#ifndef RECORD_TARGET_TASKS_UNWIND_H
#define RECORD_TARGET_TASKS_UNWIND_H

#include "record/target/tasks/spaces.h"

struct stack_copy {
	uint64_t sp, pc; /* 0 if they could not be read. */
	struct buffer bytes; /* From sp up. */
};

enum { CHAIN_MAX = 256 };

struct call_chain {
	uint64_t addresses[CHAIN_MAX]; /* Leaf first. */
	size_t count;
};

void stack_copy_take(struct stack_copy *copy, pid_t tid);

/* Gives as many frames as are certain. Without elfutils, or off x86-64, that is the first. */
void unwind(const struct stack_copy *copy, struct spaces *spaces, const struct task_space *task,
	    struct call_chain *chain);

#endif
