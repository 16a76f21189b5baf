/* builtin.c - the back end that needs no tracer. sampler.h does the recording. */
#include <inttypes.h>
#include <signal.h>

#include "common/symbols/binary.h"
#include "record/sources/backend.h"
#include "record/sources/builtin/event-table.h"
#include "record/sources/call-times.h"
#include "record/sources/kernel-events.h"

enum {
	/* Events other than ticks and switches come by the hundred thousand a second. */
	EVENT_STACK_BYTES = 16384,
	/* Each thread leaves part of a period unsampled on each CPU. */
	FEW_SAMPLES = 10,
};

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

static void add_cause_of_gap(struct buffer *out, const struct plan *plan,
			     const struct outcome *outcome, uint64_t missing)
{
	const struct sampled *sampled = &outcome->sampled;
	uint64_t period = NANOSECONDS / plan->options->frequency;
	const struct rusage *usage = &plan->target->launch.usage;
	bool brief = sampled->exits * period >= missing / 2;
	/* Only of a command that has ended do we know how its time was split. */
	bool in_kernel = usage->ru_maxrss ? machine_nanoseconds(usage->ru_stime) >= missing / 2 :
					    !brief;

	if (outcome->loss.len)
		buffer_add_string(out, "the rest was lost");
	else if (sampled->throttles)
		buffer_add_string(out, "the kernel throttled the sampling; lower -F");
	else if (in_kernel && !machine_allows(REACH_KERNEL, &ERROR_INIT))
		buffer_add_string(out,
				  "this user may not sample its time in the kernel; run as root");
	else if (brief)
		buffer_printf(
			out,
			"each new process or thread runs for %.1f ms before its first sample; "
			"use -F %u%s",
			(double)period / 1e6,
			(unsigned)lesser(10 * plan->options->frequency, 100000),
			plan->or_use(plan, TRACER_BPFTRACE));
	else
		buffer_add_string(
			out,
			"it ran a set-user-ID program, or ran where the clock cannot interrupt, "
			"or the host of this VM took the time; -a sees the first");
}

/* Compares the samples with the CPU time that the kernel charged to the target. */
static void account(const struct plan *plan, struct outcome *outcome)
{
	const struct rusage *usage = &plan->target->launch.usage;
	uint64_t charged = machine_nanoseconds(usage->ru_utime) +
			   machine_nanoseconds(usage->ru_stime);
	uint64_t covered = outcome->sampled.covered;
	struct buffer cause = { 0 };

	if (!charged)
		charged = outcome->sampled.charged;

	uint64_t missing = charged - lesser(covered, charged);

	if (missing < charged / 10 ||
	    missing < FEW_SAMPLES * NANOSECONDS / plan->options->frequency)
		return;
	add_cause_of_gap(&cause, plan, outcome, missing);
	message("the samples cover %" PRIu64 "%% of the target's CPU time: %s",
		covered / (charged / 100), buffer_string(&cause));
	outcome->silence = "the clock missed all of the target's time";
	buffer_release(&cause);
}

static bool builtin_read(const struct plan *plan, struct outcome *outcome, struct view *view,
			 struct error *error)
{
	outcome_tell(outcome, &outcome->sampled.report);
	call_times_tell(&outcome->sampled.durations, plan->options, outcome);
	kernel_events_explain_loss(plan, "", buffer_span(&outcome->loss));
	if (plan->options->mode->on_cpu && !plan->options->all && !plan->options->was_advised &&
	    !plan->options->every)
		account(plan, outcome);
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
