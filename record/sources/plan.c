#include "record/sources/plan.h"

#include <unistd.h>

const char *plan_unit(const struct plan *plan)
{
	return plan->options->weight ? plan->options->weight : plan->options->mode->unit;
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

void plan_release(struct plan *plan)
{
	command_release(&plan->uprobes);
	command_release(&plan->tracer);
	buffer_release(&plan->script);
}
