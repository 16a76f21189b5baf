#include "record/target/tasks/stack-builder.h"

#include "common/base/limits.h"

struct stack_builder builder_open(struct view *view, const struct record_options *options,
				  struct spaces *spaces)
{
	return (struct stack_builder){ .options = options, .spaces = spaces, .view = view };
}

void builder_add_name(struct stack_builder *builder, struct span name)
{
	bool marked = builder->waits && builder->options->mode->on_cpu;
	struct frame frame = { .name = name, .kind = marked ? FRAME_OFF_CPU : FRAME_PLAIN };

	if (builder->path.depth + 1 < LIMIT_DEPTH)
		path_push(&builder->path, profile_add_frame(builder->view->profile, frame));
}

void builder_add_address(struct stack_builder *builder, const struct task_space *space,
			 uint64_t address)
{
	struct path *frames = &builder->at_address;

	if (!space) {
		builder_add_name(builder, SPAN("[unknown]"));
		return;
	}

	struct profile *names = builder->view->profile;

	spaces_frames(builder->spaces, names, space, address, frames);
	for (size_t i = 0; i < frames->depth; i++)
		for (uint32_t id = frames->frames[i]; id != NO_LOCATION;
		     id = profile_location(names, id)->inlined_into)
			builder_add_name(builder, profile_title(names, id));
}

void builder_end_stack(struct stack_builder *builder, struct span comm, uint64_t weight)
{
	builder->text.len = 0;
	frames_add_comm(&builder->text, comm);
	path_push(&builder->path,
		  profile_name(builder->view->profile, buffer_span(&builder->text)));
	path_reverse(&builder->path, 0);
	view_add_stack(builder->view, &builder->path, weight_of(weight));
	builder->path.depth = 0;
}

void builder_close(struct stack_builder *builder)
{
	path_release(&builder->path);
	path_release(&builder->at_address);
	buffer_release(&builder->text);
}
