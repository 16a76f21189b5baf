#include "record/sources/plan.h"

#include <unistd.h>

#include "record/sources/backend.h"

const char *plan_unit(const struct plan *plan)
{
	return plan->options->weight ? plan->options->weight : plan->options->mode->unit;
}

struct plan plan_make(const struct record_options *options, const struct backend *backend,
		      struct target *target, const struct probe_points *points)
{
	struct plan plan = {
		.options = options, .backend = backend, .target = target, .points = points
	};

	backend->plan(&plan);
	return plan;
}

void plan_renew(struct plan *plan)
{
	plan_release(plan);
	*plan = plan_make(plan->options, plan->backend, plan->target, plan->points);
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
