#include "record/target/tasks/stack-builder.h"

#include "common/base/limits.h"

struct stack_builder builder_open(const struct record_options *options, struct spaces *spaces)
{
	struct profile *profile = profile_new();

	return (struct stack_builder){ .options = options,
				       .spaces = spaces,
				       .profile = profile,
				       .tally = tally_open(profile) };
}

void builder_add_name(struct stack_builder *builder, struct span name)
{
	bool marked = builder->waits && builder->options->mode->on_cpu;
	struct frame frame = { .name = name, .kind = marked ? FRAME_OFF_CPU : FRAME_PLAIN };

	if (builder->path.depth + 1 < LIMIT_DEPTH)
		path_push(&builder->path, profile_add_frame(builder->profile, frame));
}

void builder_add_address(struct stack_builder *builder, const struct task_space *space,
			 uint64_t address)
{
	struct path *frames = &builder->at_address;
	size_t start = builder->path.depth;

	if (!space) {
		builder_add_name(builder, SPAN("[unknown]"));
		return;
	}

	const struct profile *names = spaces_frames(builder->spaces, space, address, frames);

	while (frames->depth > 0)
		for (struct span run = profile_text(names, frames->frames[--frames->depth]);
		     run.len;)
			builder_add_name(builder, frame_take(&run));
	path_reverse(&builder->path, start);
}

void builder_end_stack(struct stack_builder *builder, struct span comm, uint64_t weight)
{
	builder->text.len = 0;
	frames_add_comm(&builder->text, comm);
	path_push(&builder->path, profile_name(builder->profile, buffer_span(&builder->text)));
	path_reverse(&builder->path, 0);
	if (!tally_add(builder->tally, &builder->path, 0, weight_of(weight)))
		abort(); /* The depth has been kept within the limit. */
	builder->path.depth = 0;
}

void builder_close(struct stack_builder *builder, struct profile *profile)
{
	tally_close(builder->tally);
	profile_seal(builder->profile, &ERROR_INIT); /* Only a run can make it fail. */
	profile_absorb(profile, builder->profile);
	path_release(&builder->path);
	path_release(&builder->at_address);
	buffer_release(&builder->text);
}
