#include "record/plan.h"

#include <unistd.h>

#include "record/backends/backend.h"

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

static void advise_on_frame_pointers(const struct plan *plan)
{
	const struct target *target = plan->target;

	if (plan->call_graph != CALL_GRAPH_FP || plan->options->kernel_only || target->stand_in ||
	    target_find(target, code_file_has_jit))
		return;
	for (size_t i = 0; i < target->program_count; i++) {
		const struct program *program = &target->programs[i];

		if (program->count && code_file_lacks_frame_pointers(program->files[0])) {
			message("'%s' has no frame pointers, so its stacks will be cut short: %s",
				program->files[0]->path,
				plan->options->mode->tracers & TRACER_PERF ?
					"use perf with --call-graph dwarf, or build it with "
					"-fno-omit-frame-pointer" :
					"build it with -fno-omit-frame-pointer");
			return;
		}
	}
}

static void advise_on_allocator(const struct plan *plan)
{
	for (size_t i = 0; i < plan->points->count; i++) {
		const struct probe_point *point = &plan->points->items[i];

		if (!point->allocator || strcmp(point->allocator->name, "malloc") != 0 ||
		    code_file_is_glibc(point->file))
			continue;
		message("probing the allocator in '%s': an operator new of its own is not counted%s",
			point->file->path,
			plan->backend->tracer != TRACER_BPFTRACE ?
				", and where one of its functions calls another, only bpftrace "
				"counts just once" :
				"");
	}
}

void plan_advise(const struct plan *plan)
{
	const struct record_options *options = plan->options;

	if (options->mode->overhead)
		message("overhead: %s", options->mode->overhead);
	if (plan->call_graph == CALL_GRAPH_FP && options->mode->off_cpu && !options->kernel_only)
		message("with frame pointers, a C library that lacks them hides the function that "
			"blocked: perf with --call-graph dwarf shows it");
	advise_on_frame_pointers(plan);
	advise_on_allocator(plan);
	plan->backend->advise(plan);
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
