#include "formats/perf/data/replay.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "common/base/workers.h"
#include "formats/perf/data/naming.h"
#include "formats/perf/data/progress.h"
#include "formats/perf/data/tracepoints.h"
#include "formats/perf/data/walk.h"
#include "formats/perf/naming/module.h"

#define PERCENT_WORTH_A_WORD 5

struct replay {
	const struct perf_options *options;
	const struct recording *recording;
	const struct objects *objects;
	uint16_t machine;

	pthread_mutex_t timeline_lock; /* Guards the next two. */
	struct timeline timeline;
	uint64_t batches_taken;

	pthread_mutex_t sink_lock; /* Guards the rest. */
	pthread_cond_t turn_passed;
	uint64_t batches_counted;
	struct sink *sink;
	struct naming naming;
	struct dict tracepoints;
	struct progress progress;
	struct path path;
	uint64_t first_position, samples, too_deep, stopped_at_jit;
};

/* Where one sample's sites are among the walker's. */
struct site_range {
	size_t start, end;
	bool done;
};

struct worker {
	struct batch batch;
	uint64_t turn, bytes_read;
	struct walker walker;
	struct site_range *ranges;
	size_t capacity;
};

static bool take_batch(struct replay *replay, struct worker *worker)
{
	pthread_mutex_lock(&replay->timeline_lock);

	bool more = timeline_refill(&replay->timeline, &worker->batch);

	worker->turn = replay->batches_taken;
	worker->bytes_read = replay->timeline.order.stream->position;
	replay->batches_taken += more;
	pthread_mutex_unlock(&replay->timeline_lock);
	return more;
}

/* What another thread is busy with is put off at first, so that several files load at once. */
static void walk_batch(struct worker *worker, uint16_t machine)
{
	struct walker *walker = &worker->walker;

	walker->count = 0;
	ARRAY_RESERVE(worker->ranges, worker->capacity, worker->batch.count);
	for (int wait = false; wait <= true; wait++) {
		walker->hurried = !wait;
		for (size_t i = 0; i < worker->batch.count; i++) {
			const struct timeline_entry *entry = &worker->batch.items[i];
			struct site_range *range = &worker->ranges[i];

			if (wait && range->done)
				continue;
			range->start = walker->count;
			range->done = !entry->sampler || walk_sample(walker, entry, machine);
			range->end = walker->count;
		}
	}
}

static struct perf_sample thread_of(const struct timeline_entry *entry)
{
	struct origin origin = entry->sample.origin;

	return (struct perf_sample){
		.comm = entry->task.comm,
		.event = SPAN(""),
		.text = SPAN(""),
		.pid = origin.pid,
		.tid = origin.tid,
		.time = origin.time / 1000,
		.has_time = origin.time != 0,
	};
}

static void count_switch(struct replay *replay, const struct timeline_entry *entry)
{
	struct perf_sample thread = thread_of(entry);

	sink_switch(replay->sink, &thread,
		    !(entry->misc & PERF_RECORD_MISC_SWITCH_OUT)      ? SWITCH_IN :
		    entry->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? SWITCH_PREEMPTED :
									SWITCH_OUT);
}

static void count_sample(struct replay *replay, const struct timeline_entry *entry,
			 struct site *const *sites, size_t count)
{
	const struct sampler *sampler = entry->sampler;
	struct perf_sample sample = thread_of(entry);

	sample.event = span_of(sampler->name);
	sample.period = entry->sample.period;
	sample.position = replay->first_position + replay->samples++;
	sample.has_chain = sampler_has(sampler, PERF_SAMPLE_CALLCHAIN);
	/* For a tracepoint, perf prints its fields in place of the period. */
	sample.has_period = sampler->attr.type != PERF_TYPE_TRACEPOINT;
	if (!sample.has_period)
		sample.layout = tracepoints_layout(&replay->tracepoints, sampler->attr.config);
	sample.bytes = entry->sample.fields;
	if (count > 0 && sites[count - 1]->key.unwound)
		replay->stopped_at_jit += module_is_jit(span_of(sites[count - 1]->module));
	replay->path.depth = 0;
	naming_add(&replay->naming, sites, count, frames_are_java(sample.comm), &replay->path);
	replay->too_deep += !sink_add(replay->sink, &sample, &replay->path);
}

static void count_batch(struct replay *replay, const struct worker *worker)
{
	pthread_mutex_lock(&replay->sink_lock);
	while (replay->batches_counted != worker->turn)
		pthread_cond_wait(&replay->turn_passed, &replay->sink_lock);
	for (size_t i = 0; i < worker->batch.count; i++) {
		const struct timeline_entry *entry = &worker->batch.items[i];
		struct site_range range = worker->ranges[i];

		if (!entry->sampler)
			count_switch(replay, entry);
		else if (range.start == range.end)
			count_sample(replay, entry, NULL, 0);
		else
			count_sample(replay, entry, worker->walker.sites + range.start,
				     range.end - range.start);
	}
	progress_update(&replay->progress, worker->bytes_read, replay->samples);
	replay->batches_counted++;
	pthread_cond_broadcast(&replay->turn_passed);
	pthread_mutex_unlock(&replay->sink_lock);
}

static void work(void *context, size_t index)
{
	struct replay *replay = context;
	struct worker worker = { .walker = walker_open(replay->objects) };
	bool prints_offsets = recording_perf_before(replay->recording, PERF_VERSION(6, 5)) &&
			      !recording_perf_before(replay->recording, PERF_VERSION(5, 3));

	for (enum address_source source = 0; source < ADDRESS_SOURCES; source++)
		worker.walker.shows_address[source] = frames_need_address(replay->options) &&
						      (!prints_offsets || source == FROM_IP);
	while (take_batch(replay, &worker)) {
		walk_batch(&worker, replay->machine);
		count_batch(replay, &worker);
	}
	walker_close(&worker.walker);
	free(worker.batch.items);
	free(worker.ranges);
}

static struct host host_of(struct recording *recording, const struct perf_options *options,
			   const struct input *in)
{
	struct stat status;
	bool is_file = fstat(in->fd, &status) == 0 && S_ISREG(status.st_mode);

	return (struct host){
		.name = buffer_string(&recording->host),
		.release = buffer_string(&recording->release),
		.time = is_file ? status.st_mtim : (struct timespec){ 0 },
		.symfs = options->symfs,
		.kallsyms = options->kallsyms,
		.machine = recording_machine(recording),
		.old_plt = recording_perf_before(recording, PERF_VERSION(6, 3)),
		.keeps_junk = options->addrs,
	};
}

static void report_omissions(struct replay *replay, struct stream *stream, struct report *report)
{
	const struct omissions *omissions = &replay->timeline.omissions;
	uint64_t malformed = omissions->malformed + replay->too_deep;
	const char *file = stream->in->name;

	if (omissions->lost_events || omissions->lost_samples)
		sink_lost(replay->sink, omissions->lost_events > omissions->lost_samples ?
						omissions->lost_events :
						omissions->lost_samples);
	if (replay->options->srcline)
		report_remark(
			report,
			"--srcline applies to the text of 'perf script -F +srcline'; for source lines in perf.data, use --inline --context");
	if (100 * replay->stopped_at_jit > PERCENT_WORTH_A_WORD * replay->samples)
		report_remark(report,
			      "%" PRIu64
			      "%% of the stacks stop at JIT code, which DWARF cannot unwind; "
			      "record with --call-graph fp",
			      100 * replay->stopped_at_jit / replay->samples);
	if (stream->unflushed && !stream->failure.text[0])
		report_remark(report, "%s: 'perf record -z' left out its last few records", file);
	if (replay->timeline.from_simpleperf && !replay->options->symfs)
		report_remark(
			report,
			"%s is from simpleperf, whose own copy of the symbols is not read; give "
			"its binary_cache folder to --symfs, or fold the text of report_sample.py",
			file);
	if (omissions->guests)
		report_remark(report,
			      "%s: left out %" PRIu64
			      " samples of virtual machines; 'perf kvm' reads those",
			      file, omissions->guests);
	if (replay->timeline.order.overflowed)
		report_remark(
			report,
			"%s: more than %d MiB of records were out of order, so some names and waits "
			"may be wrong; record with a smaller -m",
			file, ORDER_LIMIT_MIB);
	if (malformed && !stream->failure.text[0])
		error_set(&stream->failure, "%s: corrupt: %" PRIu64 " of its records make no sense",
			  file, malformed);
}

void replay_recording(struct perf_run *run, struct load *load, struct recording *recording,
		      struct stream *stream)
{
	const struct perf_options *options = perf_run_options(run);
	unsigned threads = stream->in->small ? 1 : workers_count(load->options->threads);
	struct objects *objects = objects_new(host_of(recording, options, stream->in));
	struct replay replay = {
		.options = options,
		.recording = recording,
		.objects = objects,
		.machine = recording_machine(recording),
		.timeline_lock = PTHREAD_MUTEX_INITIALIZER,
		.timeline = timeline_open(recording, stream, objects),
		.sink_lock = PTHREAD_MUTEX_INITIALIZER,
		.turn_passed = PTHREAD_COND_INITIALIZER,
		.sink = sink_open(run),
		.naming.namer = perf_run_namer(run),
		.tracepoints = tracepoints_read(buffer_span(&recording->tracepoint_formats)),
		.progress = progress_start(stream->in),
		.first_position = load->chunks << CHUNK_LINE_BITS,
	};

	workers_run(threads, threads, work, &replay);
	progress_end(&replay.progress);
	load->chunks += (replay.samples >> CHUNK_LINE_BITS) + 1;
	report_omissions(&replay, stream, load->report);
	objects_report(objects, replay.naming.sites_met, load->report);

	sink_close(replay.sink);
	naming_release(&replay.naming);
	tracepoints_release(&replay.tracepoints);
	path_release(&replay.path);
	timeline_close(&replay.timeline);
	objects_free(objects);
}
