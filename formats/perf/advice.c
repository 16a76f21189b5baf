#include "formats/perf/advice.h"

#include <inttypes.h>

#include "common/base/alloc.h"

void findings_add(struct findings *sum, const struct findings *more)
{
	for (size_t i = 0; i < FINDINGS; i++)
		sum->counts[i] += more->counts[i];
	if (more->peak.bytes > sum->peak.bytes)
		sum->peak = more->peak;
	if (more->extent.known) {
		time_extent_add(&sum->extent, more->extent.first);
		time_extent_add(&sum->extent, more->extent.last);
	}
}

bool advice_check(const struct findings *findings, const struct perf_options *options,
		  struct error *error)
{
	const uint64_t *counts = findings->counts;

	if (counts[FOUND_NO_TIME] && (options->off_cpu || options->time.given))
		return error_set(error, "the samples have no times, which these options need; "
					"print them with 'perf script -F +time'");
	if (counts[FOUND_NO_PERIOD])
		return error_set(error,
				 "the clock samples have no periods, which --hot-cold needs; "
				 "print them with 'perf script -F +period'");
	if (counts[FOUND_SAMPLES] && options->off_cpu && !counts[FOUND_SWITCHES] &&
	    !counts[FOUND_ON_CPU])
		return error_set(error,
				 "the input does not say when threads ran again. Record with "
				 "'perf record -g -e context-switches -c 1 --switch-events', and "
				 "print with 'perf script --show-switch-events'");
	if (options->leaks && counts[FOUND_SAMPLES] && !counts[FOUND_HEAP_EVENTS])
		return error_set(error,
				 "the input has no allocations and frees, which --leaks needs; "
				 "make it with 'record --mode leaks --keep FILE'");
	if (counts[FOUND_NO_FIELD] &&
	    counts[FOUND_NO_FIELD] + counts[FOUND_OUT_OF_RANGE] == counts[FOUND_SAMPLES])
		return error_set(error,
				 "no sample has a field '%s' with a number of 0 or more; "
				 "'perf script' shows the fields after the event's name",
				 options->weight);
	return true;
}

/* Only a frame without a symbol has a name in brackets. */
static double unresolved_share(const struct load *load)
{
	const struct view *view = load->view;
	bool *unresolved = alloc_zeroed(view_locations(view), sizeof(*unresolved));
	double unknown = 0, all = 0;

	for (uint32_t id = 0; id < view_locations(view); id++) {
		struct span name = profile_spelling(view->profile, id);

		unresolved[id] = span_starts(name, "[") && !span_starts(name, "[preempted]");
	}
	for (size_t i = 0; i < view->count; i++) {
		const struct stack *stack = view->stacks[i];

		if (!load_owns(load, stack) || !view_metric(view, stack)->chosen)
			continue;

		double weight = (double)(stack->weight + stack->before);
		uint32_t count = 0;

		for (size_t frame = 1; frame < stack->depth; frame++)
			count += unresolved[stack->frames[frame]];
		unknown += weight * count;
		all += weight * (stack->depth - 1);
	}
	free(unresolved);
	return all > 0 ? unknown / all : 0;
}

static void report_omissions(const uint64_t *counts, const struct perf_options *options,
			     struct report *report)
{
	if (counts[FOUND_LOSSES]) {
		report->lost.tracer = "perf";
		report->lost.events += counts[FOUND_LOST_EVENTS];
		report->lost.cure =
			options->peak ?
				"so the peak is not exact" :
			options->leaks ?
				"so leaks may be missing, and a block whose free was lost shows as one" :
				"so the profile is incomplete; record with a larger buffer (-m 64M) or at a lower rate (-F)";
	}
	if (counts[FOUND_TRACE_ERRORS])
		report_remark(
			report,
			"the hardware trace has %" PRIu64 " gap%s, so the profile is incomplete; "
			"record with a larger trace buffer (-m,256M)",
			counts[FOUND_TRACE_ERRORS], counts[FOUND_TRACE_ERRORS] == 1 ? "" : "s");
	if (counts[FOUND_NO_FIELD])
		report_remark(report,
			      "left out %" PRIu64 " of %" PRIu64
			      " samples, which have no field '%s' "
			      "with a number of 0 or more",
			      counts[FOUND_NO_FIELD], counts[FOUND_SAMPLES], options->weight);
	if (counts[FOUND_NO_ADDRESS])
		report_remark(report,
			      "left out %" PRIu64
			      " blocks from posix_memalign, whose addresses perf cannot "
			      "see in this allocator; 'record --backend bpftrace' sees them",
			      counts[FOUND_NO_ADDRESS]);
	if (counts[FOUND_NO_RETURN])
		report_remark(report, "left out %" PRIu64 " waits whose end was not recorded",
			      counts[FOUND_NO_RETURN]);
}

void advice_give(const struct findings *findings, const struct perf_options *options,
		 const struct load *load)
{
	struct report *report = load->report;
	const uint64_t *counts = findings->counts;

	report_omissions(counts, options, report);
	if (findings->peak.bytes)
		report_remark(report,
			      "the heap peaked at %" PRIu64
			      " bytes (%.1f MB), %.3f s into the recording",
			      findings->peak.bytes, (double)findings->peak.bytes / 1e6,
			      (double)findings->peak.microseconds / 1e6);
	if (counts[FOUND_UNSAMPLED_TIME] > counts[FOUND_SLOW_TIME] / 10)
		report_remark(report,
			      "%" PRIu64
			      "%% of the slow calls' time is [not sampled], as it ran between two "
			      "ticks of the clock: record with a higher -F",
			      100 * counts[FOUND_UNSAMPLED_TIME] / counts[FOUND_SLOW_TIME]);
	time_range_report(report, counts[FOUND_OUT_OF_RANGE], counts[FOUND_SAMPLES],
			  !load->has_stacks, findings->extent);
	if (options->hot_cold && !options->has_switches && counts[FOUND_SAMPLES] &&
	    !counts[FOUND_SWITCHES])
		report_remark(
			report,
			"the input has no context switches, so this is only time on CPU; record "
			"with --switch-events and print with --show-switch-events");
	if (counts[FOUND_SAMPLES] && !counts[FOUND_CHAINS] && !options->leaks && !options->latency)
		report_remark(report, "the samples have no call chains, so the graph will be flat; "
				      "record with 'perf record -g'");

	double unnamed = unresolved_share(load);

	if (unnamed < report->unnamed.share)
		return;
	report->unnamed.share = unnamed;
	report->unnamed.cure =
		"Install debug symbols, build with -fno-omit-frame-pointer or record "
		"with '--call-graph dwarf', and have a JIT write its perf map";
}
