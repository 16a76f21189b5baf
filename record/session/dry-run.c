#include "record/session/dry-run.h"

#include "flamegraph/number.h"
#include "record/sources/backend.h"
#include "record/sources/runtimes/profiler.h"
#include "record/sources/uprobes.h"
#include "record/system/file.h"
#include "record/system/machine.h"

#define show_words(out, ...) command_show((const char *const[]){ __VA_ARGS__, NULL }, out)

/* One of our tools: that beside this executable, if there is one. */
static void show_tool(const char *name, struct buffer *out)
{
	char self[PATH_MAX] = "";
	struct span path = span_of(realpath("/proc/self/exe", self) ? self : "");
	char *beside = command_find(PATH_OF("%.*s/%s", (int)span_find_last(path, '/'), self, name));

	show_words(out, beside ? beside : name);
	free(beside);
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

static void show_events(const struct plan *plan, struct buffer *out)
{
	for (size_t i = 0; i < plan->events.count; i++) {
		const struct wanted_event *event = &plan->events.items[i];

		buffer_add_string(out, "#   -e ");
		buffer_add_replacing(out, span_of(event->name), '\n', ' ');
		buffer_add_string(out,
				  event->frequency ? PATH_OF(" -F %u", event->frequency) : " -c 1");
		if (event->of_machine)
			buffer_printf(out, " -a --filter '%s'", event->filter);
		if (event->without_user_stack)
			buffer_add_string(out, " --kernel-callchains");
		else if (!event->without_stack)
			buffer_printf(out, " --call-graph %s",
				      plan->stack_bytes ? PATH_OF("dwarf,%u", plan->stack_bytes) :
							  "fp");
		buffer_add_byte(out, '\n');
	}
}

static void show_tracer(const struct plan *plan, const char *capture, struct buffer *out)
{
	if (!plan->tracer.count) {
		show_events(plan, out);
		return;
	}
	command_show(plan->tracer.argv, out);
	buffer_add_string(out, " >");
	show_words(out, capture);
	if (plan->script.len) {
		buffer_add_string(out, " <<'SCRIPT'\n");
		buffer_add(out, buffer_span(&plan->script));
		buffer_add_string(out, "SCRIPT");
	}
	buffer_add_byte(out, '\n');
}

static void show_collapser(const struct plan *plan, struct buffer *out)
{
	const struct perf_options *perf = &plan->reading.perf;
	const char *format = plan->reading.format == &perf_format ? "perf" : plan->backend->name;

	show_tool(PATH_OF("collapse-%s", plan->backend->profiler ? "generic" : format), out);
	if (plan->reading.metric)
		show_words(out, "--metric", plan->reading.metric);
	if (plan->reading.by_thread)
		show_words(out, "--by-thread");
	/* A capture's own notes choose the weights that have no option. */
	if (perf->samples || (perf->off_cpu && !perf->wakers))
		show_words(out, perf->samples  ? "--samples" :
				perf->hot_cold ? "--hot-cold" :
						 "--off-cpu");
	if (perf->leaks && !perf->peak)
		show_words(out, "--leaks");
	if (perf->weight)
		show_words(out, "--weight", perf->weight);
	if (perf->inlines)
		show_words(out, "--inline");
	if (plan->ignored)
		show_words(out, "--ignore", plan->ignored);
	if (plan->renamed)
		show_words(out, "--rename", plan->renamed);
	if (plan->options->shape_words.count)
		command_show(plan->options->shape_words.argv, out);
}

static void show_writer(const struct plan *plan, struct destination to, struct buffer *out)
{
	const struct record_options *options = plan->options;
	const struct perf_options *perf = &plan->reading.perf;

	if (to.format != &folded_format) {
		buffer_add_string(out, " |");
		show_tool("flamegraph", out);
		show_words(out, "--title", options->graph.title, "--subtitle",
			   options->graph.subtitle, "--colors",
			   perf->slower_than ? "hotcold" : options->mode->palette, "--countname",
			   plan_unit(plan), "--hash");
		if (number_scale(plan_unit(plan)).is_named)
			show_words(out, "--human");
		if (options->format)
			show_words(out, "--format", options->format);
	}
	if (to.rendering == RENDER_TERMINAL)
		show_words(out, "--terminal");
	if (to.path) {
		if (to.format == &folded_format && span_ends(span_of(to.path), ".gz"))
			buffer_add_string(out, " | gzip");
		buffer_add_string(out, to.format == &folded_format ? " >" : " -o");
		show_words(out, to.path);
	}
	buffer_add_byte(out, '\n');
}

void dry_run_show(const struct plan *plan, struct buffer *out)
{
	const struct record_options *options = plan->options;
	const char *capture = options->keep ? options->keep : "capture";

	if (options->command) {
		buffer_printf(out, "# Process %d waits for the tracer, and then runs:\n",
			      plan->target->launch.pid);
		if (plan->target->environment.count) {
			show_words(out, "env");
			command_show(plan->target->environment.argv, out);
		}
		command_show(plan->target->command.count ? plan->target->command.argv :
							   options->command,
			     out);
		buffer_add_byte(out, '\n');
	}
	buffer_printf(out, "# %s\n", plan->backend->steering);
	show_uprobes(plan, false, out);
	(plan->backend->profiler ? plan->backend->profiler->show : show_tracer)(plan, capture, out);
	show_uprobes(plan, true, out);
	if (options->every)
		buffer_add_string(out, "# It writes a pprof file for each period.\n");
	for (size_t i = 0; i < options->outputs.count; i++) {
		show_collapser(plan, out);
		buffer_add_string(out, " <");
		show_words(out, capture);
		show_writer(plan, options->outputs.items[i], out);
	}
}
