/* stack-builder.h - adds to a view the stacks whose frames record names itself. */
#ifndef RECORD_TARGET_TASKS_STACK_BUILDER_H
#define RECORD_TARGET_TASKS_STACK_BUILDER_H

#include "common/model/view/view.h"
#include "record/target/tasks/spaces.h"

struct stack_builder {
	const struct record_options *options;
	struct spaces *spaces;
	bool waits; /* Whether the stack now being built is one off CPU. */

	/* Private. */
	struct view *view;
	struct path path, at_address;
	struct buffer text;
};

struct stack_builder builder_open(struct view *view, const struct record_options *options,
				  struct spaces *spaces);

/* A stack's frames come leaf first. The space may be NULL. */
void builder_add_name(struct stack_builder *builder, struct span name);
void builder_add_address(struct stack_builder *builder, const struct task_space *space,
			 uint64_t address);

/* Ends a stack with its root, the thread's name. */
void builder_end_stack(struct stack_builder *builder, struct span comm, uint64_t weight);

void builder_close(struct stack_builder *builder);

#endif
