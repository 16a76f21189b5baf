#include "record/session/result.h"

#include <sys/stat.h>

#include "common/model/view/sort.h"
#include "flamegraph/terminal/screen.h"
#include "formats/perf/sample.h"
#include "record/session/quality.h"
#include "record/sources/backend.h"
#include "record/sources/runtimes/profiler.h"
#include "record/system/machine.h"
#include "record/system/terminal.h"

bool result_can_be_written(const struct record_options *options, struct error *error)
{
	for (size_t i = 0; i < options->outputs.count; i++) {
		const char *path = options->outputs.items[i].path;
		struct output out;
		struct stat status;

		/* Opening and closing a pipe would end its reader. */
		if (!path || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)))
			continue;
		if (!output_replace(&out, path, error))
			return false;
		output_release(&out);
	}
	return !(options->terminal || options->live) || screen_check(error);
}

static bool is_of_target(void *profile, struct stack *stack)
{
	return !is_helper_of_record(profile_title(profile, stack->frames[0]));
}

bool result_apply_rules(const struct plan *plan, struct view *view, struct error *error)
{
	struct shape shape = { 0 };
	struct report unsaid = { 0 };
	bool ok = (!plan->ignored || shape_parse_pattern(plan->ignored, &shape.ignore, error)) &&
		  (!plan->renamed || shape_parse_rename(plan->renamed, &shape.rename, error)) &&
		  shape_apply(&shape, view, &unsaid, error);

	report_drop_remarks(&unsaid);
	shape_release(&shape);
	return ok;
}

static void set_unit(struct view *view, const struct plan *plan)
{
	const struct record_options *options = plan->options;
	unsigned frequency = plan->backend->profiler ? profiler_frequency(options) :
						       options->frequency;

	view->unit = unit_named(plan_unit(plan));
	for (size_t i = 0; options->mode->id == MODE_CPU && i < view->metrics.count; i++)
		view->metrics.items[i].interval = NANOSECONDS / frequency;
}

static bool gather(const struct plan *plan, struct outcome *outcome, struct view *view,
		   struct error *error)
{
	const struct record_options *options = plan->options;

	if (plan->beside &&
	    !plan->beside->backend->read(plan->beside, outcome, &outcome->native, error))
		return false;
	if (!plan->backend->read(plan, outcome, view, error) ||
	    !result_apply_rules(plan, view, error))
		return false;
	if (plan->script.len) /* For perf events, their reader has done this. */
		view_filter(view, is_of_target, view->profile);
	if (outcome->sleepers.count) {
		struct stack_builder builder = builder_open(view, options, &outcome->spaces);

		sleepers_add(&outcome->sleepers, &builder, outcome->end);
		builder_close(&builder);
	}
	set_unit(view, plan);
	return view_check_totals(view, error);
}

/* As folded output has them, whatever their lines and processes. */
static size_t count_stacks(const struct view *view)
{
	struct view merged;

	view_copy(&merged, view);
	view_narrow(&merged, 0);
	view_sort(&merged, ORDER_BY_STACK, 0);

	size_t count = merged.count;

	view_release(&merged);
	return count;
}

static bool judge(const struct plan *plan, struct outcome *outcome, const struct view *view,
		  struct error *error)
{
	struct quality quality = quality_measure(view);
	char total[WEIGHT_TEXT_SIZE];

	if (!plan->options->was_advised)
		quality_explain(&quality, plan, view, &outcome->name_remarks);
	if (!view->total)
		return error_set(error, "no samples: %s",
				 outcome->silence ? outcome->silence :
						    plan->options->mode->silence);
	if (terminal_is_watching())
		message("%s %s in %zu stacks over %.1f s; lost %s; %.1f%% of frames unnamed",
			weight_format(view->total, total).ptr, view->unit.name, count_stacks(view),
			(double)(outcome->end - outcome->start) / NANOSECONDS,
			outcome->loss.len ? buffer_string(&outcome->loss) : "none",
			100 * quality.unnamed);
	return true;
}

static bool shape(const struct record_options *options, struct view *view, struct error *error)
{
	struct report report = { 0 };
	bool ok = shape_apply(&options->shape, view, &report, error);

	report_print(&report);
	return ok && (view->total || error_set(error, "the shaping options left no stack"));
}

struct profile *result_new_profile(const struct record_options *options)
{
	struct profile *profile = profile_new();

	profile->wants = shape_wants(&options->shape);
	for (size_t i = 0; i < options->outputs.count; i++)
		profile->wants |= destination_wants(options->outputs.items[i], &options->graph);
	return profile;
}

bool result_write(const struct plan *plan, struct outcome *outcome, struct view *view,
		  struct error *error)
{
	const struct record_options *options = plan->options;

	return gather(plan, outcome, view, error) && judge(plan, outcome, view, error) &&
	       shape(options, view, error) &&
	       render(view, &options->graph, options->outputs.items, options->outputs.count, error);
}
