#include "record/session/quality.h"

#include "common/tables/dict.h"
#include "record/session/advice.h"
#include "record/session/backends.h"
#include "record/sources/runtimes/cures.h"
#include "record/sources/runtimes/java/blend.h"
#include "record/system/machine.h"

/* Nearly every recording has a few unnamed frames. */
#define WORTH_A_WORD 0.05
#define WORTH_A_LINE 0.1 /* Of stacks that are cut. */

/* Fewer samples than this may be missed by chance, and at a higher rate the kernel throttles. */
enum { MIN_SAMPLES_DUE = 20, MAX_STEADY_FREQUENCY = 5000 };

/* The frames in brackets that say something, rather than stand for a missing name. */
static bool is_remark(struct span frame)
{
	return SPAN_ANY(span_is, frame, "[preempted]", "[waiting at start]", "[truncated]",
			"[timer]", "[interrupt]", "[still waiting]", "[waker not seen]",
			"[other namespace]", "[not sampled]", BLEND_UNNAMED);
}

/* Not `[[vdso]]`, nor `[libz.so.1+0x7f30]`, of whose file the reader tells by its self weight. */
static bool is_of_file(struct span name)
{
	return !span_starts(name, "[[") && !span_is(name, "[lost stack]") &&
	       !span_contains(name, "+0x");
}

static void count_frame(struct quality *quality, struct dict *by_file, struct span name,
			double share)
{
	if (is_remark(name) ||
	    !(span_starts(name, "0x") || (span_starts(name, "[") && span_ends(name, "]"))))
		return;
	quality->unnamed += share;
	if (span_starts(name, "[perf-") && span_ends(name, ".map]")) {
		quality->in_jit += share;
	} else if (span_starts(name, "0x") || span_is(name, "[unknown]")) {
		quality->nowhere += share;
	} else if (is_of_file(name)) {
		double *in_file = dict_add(by_file, name, sizeof(*in_file));

		*in_file += share;
		if (*in_file > quality->in_worst_file) {
			quality->in_worst_file = *in_file;
			quality->worst_file = span_slice(name, 1, name.len - 1);
		}
	}
}

static void count_root(struct quality *quality, struct span name, double share)
{
	quality->truncated += span_is(name, "[truncated]") ? share : 0;
	quality->rootless += span_is(name, "[unknown]") ? share : 0;
}

struct quality quality_measure(const struct view *view)
{
	struct quality quality = { .weight = weight_to_double(view->total) };
	double *weights = alloc_zeroed(view_locations(view), sizeof(*weights)), all = 0;
	struct dict by_file = { 0 };

	for (size_t i = 0; i < view->count; i++) {
		const struct stack *stack = view->stacks[i];
		double weight = weight_to_double(stack->weight);

		for (size_t at = 1; at < stack->depth; at++) /* The root is the thread's name. */
			weights[stack->frames[at]] += weight;
		all += weight * (stack->depth - 1);
		if (stack->depth > 2)
			count_root(&quality, profile_frame(view->profile, stack->frames[1]).name,
				   weight / quality.weight);
	}
	for (uint32_t id = 0; id < view_locations(view); id++)
		if (weights[id] > 0)
			count_frame(&quality, &by_file, profile_frame(view->profile, id).name,
				    weights[id] / all);
	dict_release(&by_file);
	free(weights);
	return quality;
}

/* perf gives each new task a clock of its own, which a brief one never hears tick. */
static void explain_missed_tasks(const struct quality *quality, const struct plan *plan)
{
	const struct rusage *usage = &plan->target->launch.usage;
	unsigned frequency = plan->options->frequency;
	uint64_t seen = machine_nanoseconds(usage->ru_utime);

	if (plan->backend != &perf_backend || plan->options->mode->id != MODE_CPU ||
	    frequency > MAX_STEADY_FREQUENCY)
		return;
	if (machine_allows(REACH_KERNEL, &ERROR_INIT))
		seen += machine_nanoseconds(usage->ru_stime);

	double due = (double)seen / NANOSECONDS * frequency;

	if (due >= MIN_SAMPLES_DUE && quality->weight < due / 2)
		message("the samples cover %.0f%% of the command's CPU time: perf misses processes "
			"and threads that run for under %.1f ms; raise -F%s",
			100 * quality->weight / due, 1000.0 / frequency,
			plan->or_use(plan, TRACER_BPFTRACE));
}

/* A frame has only the last part of its file's path. */
static bool speaks_of(const struct report *report, struct span file)
{
	for (size_t i = 0; i < report->remarks.count; i++) {
		const char *binary = report->remarks.items[i].binary;

		if (binary && span_equal(file, span_basename(span_of(binary))))
			return true;
	}
	return false;
}

void quality_explain(const struct quality *quality, const struct plan *plan,
		     const struct view *view, const struct report *name_remarks)
{
	explain_missed_tasks(quality, plan);
	if (quality->truncated + quality->rootless >= WORTH_A_LINE && plan->events.count)
		advice_on_cut_stacks(plan, quality->truncated, quality->rootless);
	/* Until the program's own functions show, the runtime's missing names do not matter. */
	if (cures_advise(plan, view, quality->in_jit))
		return;
	for (size_t i = 0; i < name_remarks->remarks.count; i++)
		message("%s", name_remarks->remarks.items[i].text);
	if (quality->in_worst_file >= WORTH_A_WORD && !speaks_of(name_remarks, quality->worst_file))
		message("%.0f%% of the frames are in '%.*s' and have no symbol: if it is stripped, "
			"install its debug symbols; if it or its container is gone, end the recording earlier",
			100 * quality->in_worst_file, SPAN_ARG(quality->worst_file));
	if (quality->nowhere >= WORTH_A_WORD)
		advice_on_stray_frames(plan, quality->nowhere);
}
