#include "record/sources/builtin/sampler.h"

#include <unistd.h>

#include "common/system/threads.h"
#include "formats/perf/data/file/live.h"
#include "record/sources/builtin/coverage.h"
#include "record/sources/builtin/drain.h"
#include "record/sources/builtin/header.h"
#include "record/sources/builtin/present.h"
#include "record/sources/capture.h"
#include "record/system/file.h"
#include "record/system/machine.h"

#define REVIEW_TIME (5 * NANOSECONDS)

struct sampler {
	const struct plan *plan;
	struct event_table table;
	struct counters counters;
	struct held_files *files;
	struct queue queue;
	struct sieve *sieve;
	struct drain drain;
	uint64_t lost, charged_before;
	struct coverage coverage; /* Up to the latest review, or to the end. */
	uint64_t reviewed; /* When. */
	bool gap_was_told;

	/* These belong to the folding thread while it runs. */
	pthread_t folder;
	struct input header;
	struct view *view;
	struct output capture; /* Its descriptor is -1 if nothing is kept. */
	struct report report;
	struct durations durations;
	struct error failure;
	bool folded;
};

static size_t read_records(void *context, char *room, size_t size)
{
	struct sampler *sampler = context;

	size = queue_read(&sampler->queue, room, size);
	if (sampler->capture.fd >= 0)
		output_write(&sampler->capture, (struct span){ room, size });
	return size;
}

static void *fold(void *context)
{
	struct sampler *sampler = context;
	struct live_recording live = { read_records, sampler, sampler->files,
				       sampler->plan->cutter };
	struct read_options reading = sampler->plan->reading;
	char rest[4096];

	if (sampler->plan->has_priority)
		setpriority(PRIO_PROCESS, 0, PRIO_MIN); /* On Linux, of this thread alone. */
	reading.perf.live = &live;
	reading.perf.durations = &sampler->durations;
	reading.threads = 1;
	sampler->folded = load_input(sampler->view, sampler->view->profile, &reading,
				     &sampler->header, &sampler->report, &sampler->failure);
	while (read_records(sampler, rest, sizeof(rest))) /* A failed reader leaves some. */
		;
	return NULL;
}

static bool open_header(struct sampler *sampler, struct error *error)
{
	struct buffer header = { 0 };

	capture_add_start(&header, sampler->plan, 0);
	header_add(&header, &sampler->table);
	if (sampler->capture.fd >= 0)
		output_write(&sampler->capture, buffer_span(&header));

	bool ok = input_adopt(&sampler->header, file_in_memory(buffer_span(&header)),
			      "the recording", error);

	buffer_release(&header);
	return ok;
}

static void sampler_free(struct sampler *sampler)
{
	counters_close(&sampler->counters);
	sieve_free(sampler->sieve);
	event_table_release(&sampler->table);
	queue_release(&sampler->queue);
	held_files_free(sampler->files);
	output_release(&sampler->capture);
	free(sampler);
}

static bool has_sleepers(const struct plan *plan)
{
	return plan->options->mode->off_cpu && !plan->target->is_command;
}

struct sampler *sampler_open(const struct plan *plan, struct view *view, int capture,
			     struct error *error)
{
	struct sampler *sampler = alloc_zeroed(1, sizeof(*sampler));

	sampler->plan = plan;
	sampler->view = view;
	queue_open(&sampler->queue);
	sampler->capture = (struct output){ .name = plan->options->keep,
					    .fd = capture < 0 ? -1 : dup(capture) };

	bool ok = event_table_fill(&sampler->table, plan, error) &&
		  counters_open(&sampler->counters, &sampler->table, plan, error);

	sampler->files = held_files_new();
	if (ok && has_sleepers(plan))
		event_table_add_sleepers(&sampler->table, plan, SLEEPERS_ID);
	if (ok && open_header(sampler, error))
		return sampler;
	sampler_free(sampler);
	return NULL;
}

static bool sees_kernel(const struct sampler *sampler)
{
	const struct record_options *options = sampler->plan->options;
	const struct event_specs *specs = &sampler->table.specs;

	for (size_t i = 0; i < specs->count; i++)
		if (event_spec_has(&specs->items[i], PERF_SAMPLE_CALLCHAIN) &&
		    !specs->items[i].attr.exclude_callchain_kernel)
			return !mode_uses_uprobes(options->mode) || options->slower_than;
	return false;
}

/* The counters are on by now, so whatever changes from here on has a record of its own. */
static void describe_present(struct sampler *sampler, struct sleepers *sleepers)
{
	const struct target *target = sampler->plan->target;
	struct buffer records = { 0 };
	struct pids pids = { 0 };

	sleepers_inspect(sleepers, NULL);
	if (sees_kernel(sampler))
		present_add_kernel(&records);
	if (event_spec_has(sampler->table.specs.items, SAMPLE_CGROUP))
		present_add_cgroups(&records, target->cgroup);
	if (!target->is_command)
		pids = target->cgroup && !sampler->sieve ? pids_of_machine() :
							   target_processes(target);
	present_add_processes(&records, &pids, sampler->files);
	if (sampler->plan->reading.perf.peak)
		present_add_time(&records, sampler->drain.start);
	present_add_sleepers(&records, sleepers, sampler->plan->options);
	queue_add_first(&sampler->queue, &records);
	pids_release(&pids);
	buffer_release(&records);
}

static void prepare_sieve(struct sampler *sampler)
{
	struct pids pids = pids_of_machine();
	struct buffer records = { 0 };

	sampler->sieve = sieve_new(&sampler->table);
	present_add_processes(&records, &pids, sampler->files);
	sieve_sift(sampler->sieve, &records);
	buffer_release(&records);
	pids_release(&pids);
}

/* The nanoseconds that cpu-clock has counted, or 0 if that is not among the events. */
static uint64_t clock_total(const struct sampler *sampler)
{
	for (size_t event = 0; event < sampler->table.specs.count; event++)
		if (strcmp(sampler->table.specs.items[event].name, "cpu-clock") == 0)
			return counters_read(&sampler->counters, event).count;
	return 0;
}

uint64_t sampler_begin(struct sampler *sampler)
{
	const struct plan *plan = sampler->plan;
	struct sleepers sleepers = { 0 };

	if (plan->reading.perf.wakers)
		prepare_sieve(sampler);
	if (has_sleepers(plan))
		sleepers_watch(&sleepers, plan->target);
	if (sampler->sieve && !machine_in_pid_namespace()) /* Wakeups go by the kernel's own ids. */
		for (size_t i = 0; i < sleepers.count; i++)
			sieve_follow(sampler->sieve, (uint64_t)sleepers.items[i].tid);
	sampler->charged_before = clock_total(sampler);
	counters_switch(&sampler->counters, true);
	sampler->drain = (struct drain){
		.counters = &sampler->counters,
		.specs = &sampler->table.specs,
		.files = sampler->files,
		.queue = &sampler->queue,
		.sieve = sampler->sieve,
		.has_priority = plan->has_priority,
		.tells_time = plan->cutter,
		.is_endless = plan->options->every,
		.start = sleepers_begin(&sleepers),
	};
	if (plan->cutter)
		plan->cutter->begin(plan->cutter, sampler->drain.start);
	held_files_survive_shrinking();
	drain_start(&sampler->drain);
	describe_present(sampler, &sleepers);
	sleepers_release(&sleepers);
	if (!thread_start(&sampler->folder, NULL, fold, sampler))
		die("cannot start a thread to fold the samples");
	return sampler->reviewed = sampler->drain.start;
}

static bool measure_coverage(struct sampler *sampler)
{
	struct drain_counts counts;

	if (!drain_peek_counts(&sampler->drain, &counts))
		return false;

	uint64_t charged = clock_total(sampler) - sampler->charged_before;

	sampler->coverage = (struct coverage){ charged - lesser(charged, counts.repeated_time),
					       counts.clock_time, counts.throttles, counts.exits };
	return true;
}

void sampler_review(struct sampler *sampler)
{
	const struct coverage before = sampler->coverage, *after = &sampler->coverage;
	uint64_t now = machine_time(CLOCK_MONOTONIC);

	if (sampler->gap_was_told || now < sampler->reviewed + REVIEW_TIME ||
	    !measure_coverage(sampler))
		return;

	struct coverage lately = { after->charged - lesser(before.charged, after->charged),
				   after->covered - before.covered,
				   after->throttles - before.throttles,
				   after->exits - before.exits };

	sampler->reviewed = now;
	sampler->gap_was_told = coverage_tell(sampler->plan, lately, &(struct rusage){ 0 }, false);
}

void sampler_end(struct sampler *sampler, uint64_t time)
{
	const struct event_specs *specs = &sampler->table.specs;
	struct buffer records = { 0 };

	drain_end_at(&sampler->drain, time);
	counters_switch(&sampler->counters, false);
	drain_finish(&sampler->drain);
	/* A ring tells of a loss only when it has room for a later record. */
	for (size_t event = 0; event < specs->count; event++)
		sampler->lost += counters_read(&sampler->counters, event).lost;
	measure_coverage(sampler);
	present_add_end(&records, time, sampler->lost);
	queue_add(&sampler->queue, &records);
	queue_end(&sampler->queue);
	buffer_release(&records);
}

bool sampler_close(struct sampler *sampler, struct outcome *outcome, struct error *error)
{
	struct error unwritten;

	pthread_join(sampler->folder, NULL);
	input_close(&sampler->header);
	if (sampler->capture.fd >= 0 && !output_close(&sampler->capture, &unwritten))
		outcome->mishap = unwritten;
	outcome->sampled = (struct sampled){
		.report = sampler->report,
		.durations = sampler->durations,
		.coverage = sampler->coverage,
		.gap_was_told = sampler->gap_was_told,
	};

	bool ok = sampler->folded || error_set(error, "%s", sampler->failure.text);

	sampler_free(sampler);
	return ok;
}
