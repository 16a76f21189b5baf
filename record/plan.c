#include "record/plan.h"

#include <strings.h>
#include <unistd.h>

#include "record/backends/backend.h"
#include "record/backends/uprobes.h"
#include "record/system/machine.h"

enum { MAX_SUBTITLE = 120 };

static bool has_extension(const char *path, const char *extension)
{
	const char *dot = path ? strrchr(path, '.') : NULL;

	return dot && strcasecmp(dot, extension) == 0;
}

const char *plan_unit(const struct plan *plan)
{
	return plan->options->weight ? plan->options->weight : plan->options->mode->unit;
}

static void describe_target(const struct record_options *options, struct buffer *out)
{
	if (options->command) {
		command_show(options->command, out);
	} else if (options->all) {
		buffer_add_string(out, "all processes");
	} else {
		buffer_add_string(out, "pid ");
		pids_print(&options->pids, out);
	}
	if (out->len > MAX_SUBTITLE) {
		out->len = span_find_last((struct span){ out->ptr, MAX_SUBTITLE }, ' ');
		buffer_add_string(out, " ...");
	}
}

static void plan_renderer(struct plan *plan)
{
	const struct record_options *options = plan->options;
	const char *subject = options->function ? probe_points_function_name(options->function) :
						  options->event;
	bool html = has_extension(options->output, ".html");
	struct command_line *renderer = &plan->renderer;
	struct buffer subtitle = { 0 };

	if (!html && !has_extension(options->output, ".svg"))
		return;
	describe_target(options, &subtitle);
	command_add_tool(renderer, "flamegraph");
	command_add(renderer, "--title");
	command_printf(renderer, "%s%s%s", options->mode->title, subject ? ": " : "",
		       subject ? subject : "");
	command_add(renderer, "--subtitle", buffer_string(&subtitle), "--colors",
		    options->mode->palette, "--countname", plan_unit(plan), "--hash");
	if (html)
		command_add(renderer, "--html");
	buffer_release(&subtitle);
}

struct plan plan_make(const struct record_options *options, const struct backend *backend,
		      struct target *target, const struct probe_points *points)
{
	struct plan plan = {
		.options = options, .backend = backend, .target = target, .points = points
	};

	backend->plan(&plan);
	plan_renderer(&plan);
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

static void show_uprobes(const struct plan *plan, bool removal, struct buffer *out)
{
	for (size_t i = 0; i < plan->uprobes.count; i++) {
		const char *line = plan->uprobes.argv[i];

		if (removal)
			buffer_printf(out, "echo '-:%.*s'", SPAN_ARG(uprobe_name(line)));
		else
			buffer_printf(out, "echo '%s'", line);
		buffer_printf(out, " >> %s/uprobe_events\n", machine_tracefs());
	}
}

static void show_tracer(const struct plan *plan, const char *capture, struct buffer *out)
{
	for (size_t i = 0; i < plan->environment.count; i++)
		buffer_printf(out, "%s ", plan->environment.argv[i]);
	command_show(plan->tracer.argv, out);
	buffer_printf(out, " > %s", capture);
	if (plan->script.len) {
		buffer_add_string(out, " <<'SCRIPT'\n");
		buffer_add(out, buffer_span(&plan->script));
		buffer_add_string(out, "SCRIPT");
	}
	buffer_add_byte(out, '\n');
}

void plan_show(const struct plan *plan, struct buffer *out)
{
	const struct record_options *options = plan->options;
	struct buffer capture = { 0 };

	command_show((const char *[]){ options->keep ? options->keep : "capture", NULL }, &capture);
	if (options->command) {
		buffer_printf(out, "# Process %d waits for the tracer, and then runs:\n",
			      plan->target->launch.pid);
		command_show(options->command, out);
		buffer_add_byte(out, '\n');
	}
	buffer_printf(out, "# %s\n", plan->backend->steering);
	show_uprobes(plan, false, out);
	show_tracer(plan, buffer_string(&capture), out);
	show_uprobes(plan, true, out);
	command_show(plan->collapser.argv, out);
	buffer_printf(out, " < %s", buffer_string(&capture));
	if (plan->renderer.count) {
		buffer_add_string(out, " | ");
		command_show(plan->renderer.argv, out);
	}
	if (options->output) {
		buffer_add_string(out, " > ");
		command_show((const char *[]){ options->output, NULL }, out);
	}
	buffer_add_byte(out, '\n');
	buffer_release(&capture);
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
	command_release(&plan->environment);
	command_release(&plan->tracer);
	buffer_release(&plan->script);
	command_release(&plan->collapser);
	command_release(&plan->renderer);
}
