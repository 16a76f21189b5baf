#include "record/sources/plan.h"

#include <unistd.h>

const char *plan_unit(const struct plan *plan)
{
	return plan->options->weight ? plan->options->weight : plan->options->mode->unit;
}

struct wanted_event *plan_add_event(struct plan *plan, const char *name)
{
	LIST_ADD(plan->events, (struct wanted_event){ .name = alloc_string(span_of(name)) });
	return &plan->events.items[plan->events.count - 1];
}

static bool is_harmless(char c)
{
	return is_word(c) || strchr("/.+-", c);
}

void plan_add_path(struct buffer *out, const struct code_file *file)
{
	if (span_all(span_of(file->path), is_harmless))
		buffer_add_string(out, file->path);
	else
		buffer_printf(out, "/proc/%d/fd/%d", getpid(), file->fd);
}

static void release_parts(struct plan *plan)
{
	for (size_t i = 0; i < plan->events.count; i++)
		free(plan->events.items[i].name);
	free(plan->events.items);
	command_release(&plan->uprobes);
	command_release(&plan->tracer);
	buffer_release(&plan->script);
}

void plan_release(struct plan *plan)
{
	if (plan->beside)
		release_parts(plan->beside);
	free(plan->beside);
	free(plan->native_options);
	release_parts(plan);
}
