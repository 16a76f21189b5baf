/* jfr.c - the row for recordings of the JDK's Flight Recorder, which async-profiler writes too. */

#include <inttypes.h>

#include "formats/jfr/samples.h"

static enum fit probe(struct span head)
{
	struct span magic = SPAN(JFR_MAGIC);

	return head.len >= magic.len && span_equal(span_before(head, magic.len), magic) ?
		       FIT_CERTAIN :
		       FIT_NONE;
}

/* The chunks before a bad one are worth having. */
static bool keep_what_is_whole(struct load *load, struct error *error)
{
	if (!load->profile->additions)
		return false;
	report_remark(load->report, "%s; only the samples before that were kept", error->text);
	load->report->damaged = true;
	*error = ERROR_INIT;
	return true;
}

static bool read_file(struct load *load, struct input *in, struct error *error)
{
	struct jfr_summary *summary = load->state;
	struct jfr_chunk chunk = { 0 };
	bool ok = true, whole = true, unfinished = false;

	while (ok && whole && (whole = jfr_chunk_read(&chunk, in, error)) && chunk.bytes.len) {
		ok = jfr_add_samples(load, &chunk, summary, error);
		whole = ok && jfr_chunk_check(&chunk, in, error);
		unfinished |= chunk.unfinished;
	}
	if (whole && unfinished)
		whole = error_set(error, "%s: the JFR recording is cut short: it was still running",
				  in->name);
	if (summary->in_input)
		metrics_prefer(&load->metrics,
			       summary->metrics[__builtin_ctz(summary->in_input)].number);
	summary->in_input = 0;
	summary->settings = (struct jfr_settings){ 0 };
	jfr_chunk_release(&chunk);
	return ok && (whole || keep_what_is_whole(load, error));
}

static void remark(struct report *report, const struct jfr_summary *summary, enum jfr_metric metric)
{
	const struct jfr_totals *totals = &summary->metrics[metric];

	if (totals->truncated)
		report_remark(report,
			      "the JVM cut %" PRIu64 " of %" PRIu64
			      " stacks, which stand on [truncated]; for whole ones, start it with "
			      "'-XX:FlightRecorderOptions:stackdepth=2048'",
			      totals->truncated, totals->events);
	if (totals->unresolved)
		report_remark(report,
			      "%" PRIu64 " of %" PRIu64
			      " events refer to a stack that the recording lacks, and stand as %s",
			      totals->unresolved, totals->events, PROFILE_NO_STACK);
	if (summary->lacks_methods)
		report_remark(report, "the recording lacks some methods, which stand as [unknown]");
	if (metric == JFR_WALL && summary->wall_by_jdk)
		report_remark(report, "the JDK samples only the threads that are in Java or native "
				      "code, so 'wall' lacks those that sleep or wait for a lock");
	if (metric == JFR_OFF_CPU && summary->throttled.name)
		report_remark(
			report,
			"'offcpu' is likely too low: the JVM reached its limit of %g events of %s "
			"a second, and left out the rest; for all of them, record with '%s#throttle=off'",
			summary->throttled.per_second, summary->throttled.name,
			summary->throttled.name);
	if (summary->lost) {
		report->lost.tracer = "the JVM";
		report->lost.cure = "so the shares may be off";
	}
}

static bool finish(struct load *load, struct error *error)
{
	const struct jfr_summary *summary = load->state;
	bool has_events = false;

	for (enum jfr_metric metric = 0; metric < JFR_METRICS; metric++) {
		const struct jfr_totals *totals = &summary->metrics[metric];

		has_events |= totals->events > 0;
		if (totals->events && load->view->metrics.items[totals->number].chosen)
			remark(load->report, summary, metric);
	}
	if (!has_events)
		report_remark_on(load->report, REMARK_ON_OPTIONS, "",
				 "the JFR recording holds no samples; record for longer, "
				 "and with 'settings=profile'");
	return true;
}

const struct format jfr_format = {
	.names = "jfr",
	.description = "a JFR recording",
	.probe = probe,
	.read = read_file,
	.wanted = "sample",
	.state_size = sizeof(struct jfr_summary),
	.finish = finish,
};
