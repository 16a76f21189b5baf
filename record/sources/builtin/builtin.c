/* builtin.c - the back end that needs no tracer. sampler.h does the recording. */
#include <signal.h>

#include "common/symbols/binary.h"
#include "record/sources/backend.h"
#include "record/sources/builtin/coverage.h"
#include "record/sources/builtin/event-table.h"
#include "record/sources/call-times.h"
#include "record/sources/kernel-events.h"

/* Events other than ticks and switches come by the hundred thousand a second. */
enum { EVENT_STACK_BYTES = 16384 };

#if defined(__x86_64__) || defined(__aarch64__)
#define CAN_UNWIND true
#else
#define CAN_UNWIND false
#endif

static bool builtin_can_serve(const struct record_options *options, struct error *error)
{
	if (!binary_supported())
		return error_set(
			error,
			"it needs elfutils, which is not installed or was left out of this build");
	if (options->call_graph == CALL_GRAPH_LBR ||
	    (options->call_graph == CALL_GRAPH_DWARF && !CAN_UNWIND))
		return error_set(error, "such stacks take perf");
	return machine_allows(kernel_events_reach(options), error) &&
	       (!options->event || event_table_knows(options->event, error)) &&
	       (!kernel_events_need_tracefs(options) || kernel_events_can_trace(options, error));
}

static void builtin_plan(struct plan *plan)
{
	kernel_events_plan(plan);
	plan->call_graph = kernel_events_call_graph(plan, CAN_UNWIND);
	/* perf would take such a copy for a whole stack, so a capture has none. */
	plan->copies_stack_top = CAN_UNWIND && plan->call_graph == CALL_GRAPH_FP &&
				 !plan->options->kernel_only && !plan->options->keep &&
				 target_find(plan->target, code_file_is_go);
	if (plan->call_graph != CALL_GRAPH_DWARF)
		return;
	plan->stack_bytes = plan->options->stack_bytes;
	if (!plan->stack_bytes)
		plan->stack_bytes = plan->has_priority || plan->uprobes.count ? EVENT_STACK_BYTES :
										MAX_STACK_BYTES;
}

static void builtin_advise(const struct plan *plan)
{
	struct error reason;

	if (plan->options->user_only || mode_uses_uprobes(plan->options->mode))
		return;
	if (plan->target->named && kill(plan->target->pids.items[0], 0) != 0)
		return; /* Another user's process is about to be refused. */
	if (!machine_allows(REACH_KERNEL, &reason) || !machine_shows_kernel_names(&reason))
		message("%s", reason.text);
}

static bool builtin_read(const struct plan *plan, struct outcome *outcome, struct view *view,
			 struct error *error)
{
	outcome_tell(outcome, &outcome->sampled.report);
	call_times_tell(&outcome->sampled.durations, plan->options, outcome);
	kernel_events_explain_loss(plan, "", buffer_span(&outcome->loss));
	if (!outcome->sampled.gap_was_told &&
	    coverage_tell(plan, outcome->sampled.coverage, &plan->target->launch.usage,
			  outcome->loss.len))
		outcome->silence = "the clock missed all of the target's time";
	return true;
}

const struct backend builtin_backend = {
	.name = "builtin",
	.tracer = TRACER_BUILTIN,
	.steering = "record takes the samples itself, and writes the capture only for --keep.",
	.can_serve = builtin_can_serve,
	.plan = builtin_plan,
	.advise = builtin_advise,
	.read = builtin_read,
};
