#include "record/sources/builtin/coverage.h"

#include <inttypes.h>

#include "record/system/machine.h"

enum { FEW_SAMPLES = 10 }; /* Each thread leaves part of a period unsampled on each CPU. */

/* What could explain the missing time. */
struct gap {
	bool was_lost, was_throttled, is_in_kernel, is_of_brief_tasks;
};

static void add_cause_of_gap(struct buffer *out, const struct plan *plan, const struct gap *gap)
{
	uint64_t period = NANOSECONDS / plan->options->frequency;

	if (gap->was_lost)
		buffer_add_string(out, "the rest was lost");
	else if (gap->was_throttled)
		buffer_add_string(out, "the kernel throttled the sampling; lower -F");
	else if (gap->is_in_kernel && !machine_allows(REACH_KERNEL, &ERROR_INIT))
		buffer_add_string(out,
				  "this user may not sample its time in the kernel; run as root");
	else if (gap->is_of_brief_tasks)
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

bool coverage_tell(const struct plan *plan, struct coverage coverage, const struct rusage *usage,
		   bool lost_events)
{
	const struct record_options *options = plan->options;

	if (!options->mode->on_cpu || options->all || options->was_advised)
		return false;

	uint64_t period = NANOSECONDS / options->frequency;
	uint64_t used = machine_nanoseconds(usage->ru_utime) + machine_nanoseconds(usage->ru_stime);
	uint64_t charged = used ? used : coverage.charged;
	uint64_t missing = charged - lesser(coverage.covered, charged);
	struct gap gap = { lost_events, coverage.throttles > 0,
			   .is_of_brief_tasks = coverage.exits * period >= missing / 2 };
	struct buffer cause = { 0 };

	/* With --every, living threads owe long periods, which a later sample pays. */
	if (missing < charged / 10 || missing < FEW_SAMPLES * period ||
	    (options->every && !used && !gap.is_of_brief_tasks))
		return false;
	/* Only of a command that has ended do we know how its time was split. */
	gap.is_in_kernel = usage->ru_maxrss ? machine_nanoseconds(usage->ru_stime) >= missing / 2 :
					      !gap.is_of_brief_tasks;
	add_cause_of_gap(&cause, plan, &gap);
	message("the samples cover %" PRIu64 "%% of the target's CPU time: %s",
		coverage.covered / (charged / 100), buffer_string(&cause));
	buffer_release(&cause);
	return true;
}
