#include "formats/perf/data/replay.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "common/base/workers.h"
#include "common/system/malloc.h"
#include "formats/perf/data/file/live.h"
#include "formats/perf/data/progress.h"
#include "formats/perf/data/site-namer.h"
#include "formats/perf/data/tracepoints.h"
#include "formats/perf/data/walk.h"
#include "formats/perf/naming/module.h"

#define PERCENT_WORTH_A_WORD 5

#define NO_TURN UINT64_MAX
#define RECENT_THREADS 16

/* Where one sample's sites are among the walker's. */
struct site_range {
	size_t start, end;
	const char *missing_root; /* Or NULL. */
	bool done;
};

/* A thread's latest sample, most of which holds for its next. */
struct recent_thread {
	const struct event_spec *spec; /* NULL if there is none. */
	bool is_java;
	struct perf_sample sample;
};

struct worker {
	_Alignas(CACHE_LINE) struct batch batch;
	uint64_t turn; /* The number of the batch's first entry, until all are counted. */
	struct walker walker;
	struct site_range *ranges;
	size_t capacity;
	struct site_namer namer;
	struct path path;
	struct sink *sink;
	struct recent_thread recent[RECENT_THREADS];
	uint64_t samples, malformed, stopped_at_jit;
};

struct replay {
	struct perf_run *run;
	const struct perf_options *options;
	const struct recording *recording;
	struct buffers *buffers;
	const struct objects *objects;
	uint16_t machine;
	struct dict tracepoints;
	uint64_t first_position;
	struct sink *only_sink; /* NULL unless the samples must reach one in order. */
	struct cutter *cutter; /* Or NULL. With one, there is one thread. */
	struct worker *workers;
	unsigned threads;

	_Alignas(CACHE_LINE) pthread_mutex_t sequencer_lock; /* Guards the next three. */
	struct sequencer sequencer;
	struct progress progress;
	uint64_t entries;

	pthread_mutex_t turn_lock; /* Guards the workers' turns. */
	pthread_cond_t turn_ended;
};

static void set_turn(struct replay *replay, struct worker *worker, uint64_t turn)
{
	pthread_mutex_lock(&replay->turn_lock);
	worker->turn = turn;
	pthread_cond_broadcast(&replay->turn_ended);
	pthread_mutex_unlock(&replay->turn_lock);
}

static void await_earlier_batches(struct replay *replay, struct worker *worker)
{
	pthread_mutex_lock(&replay->turn_lock);
	for (unsigned i = 0; i < replay->threads; i++)
		while (replay->workers[i].turn < worker->turn)
			pthread_cond_wait(&replay->turn_ended, &replay->turn_lock);
	pthread_mutex_unlock(&replay->turn_lock);
}

static bool take_batch(struct replay *replay, struct worker *worker)
{
	while (pthread_mutex_trylock(&replay->sequencer_lock) != 0) {
		if (!buffers_read_ahead(replay->buffers)) {
			workers_lock(&replay->sequencer_lock);
			break;
		}
	}
	if (replay->cutter)
		replay->sequencer.cut = replay->cutter->next_cut(replay->cutter);

	bool more = sequencer_refill(&replay->sequencer, &worker->batch);

	if (more)
		set_turn(replay, worker, replay->entries);
	replay->entries += worker->batch.count;
	progress_update(&replay->progress, replay->sequencer.order.stream->position,
			replay->sequencer.samples);
	pthread_mutex_unlock(&replay->sequencer_lock);
	return more;
}

/* What another thread is busy with is put off at first, so that several files load at once. */
static void walk_batch(const struct replay *replay, struct worker *worker)
{
	struct walker *walker = &worker->walker;

	walker->count = 0;
	ARRAY_RESERVE(worker->ranges, worker->capacity, worker->batch.count);
	for (int wait = false; wait <= true; wait++) {
		walker->hurried = !wait;
		for (size_t i = 0; i < worker->batch.count; i++) {
			const struct sequenced_record *entry = &worker->batch.items[i];
			struct site_range *range = &worker->ranges[i];

			if (wait && range->done)
				continue;
			range->start = walker->count;
			range->done = !entry->spec || walk_sample(walker, entry, replay->machine);
			range->end = walker->count;
			range->missing_root = entry->spec && replay->recording->is_builtin ?
						      walk_missing_root(walker, entry) :
						      NULL;
		}
	}
}

static void set_time(struct perf_sample *sample, uint64_t time)
{
	sample->time = time / 1000;
	sample->nanoseconds = (uint32_t)(time % 1000);
	sample->has_time = time != 0;
}

static struct perf_sample thread_of(const struct sequenced_record *entry)
{
	struct perf_sample sample = {
		.comm = entry->task.comm,
		.event = SPAN(""),
		.text = SPAN(""),
		.process = entry->task.process,
		.cgroup = entry->task.cgroup,
		.cpu = entry->sample.cpu,
		.has_cpu = entry->sample.cpu != NO_CPU,
		.pid = entry->sample.origin.pid,
		.tid = entry->sample.origin.tid,
	};

	set_time(&sample, entry->sample.origin.time);
	return sample;
}

/* The tasks keep each name once, so its address tells it. */
static bool is_same_thread(const struct perf_sample *sample, const struct sequenced_record *entry)
{
	return sample->tid == entry->sample.origin.tid && sample->pid == entry->sample.origin.pid &&
	       sample->cpu == entry->sample.cpu && sample->comm.ptr == entry->task.comm.ptr &&
	       sample->process.ptr == entry->task.process.ptr &&
	       sample->cgroup.ptr == entry->task.cgroup.ptr;
}

static struct recent_thread *recall_thread(const struct replay *replay, struct worker *worker,
					   const struct sequenced_record *entry)
{
	const struct event_spec *spec = entry->spec;
	struct recent_thread *recent =
		&worker->recent[(uint32_t)entry->sample.origin.tid % RECENT_THREADS];
	struct perf_sample *sample = &recent->sample;

	if (recent->spec == spec && is_same_thread(sample, entry))
		return recent;
	*recent = (struct recent_thread){ spec, frames_are_java(entry->task.comm),
					  thread_of(entry) };
	sample->event = span_of(spec->name);
	sample->has_chain = event_spec_has(spec, PERF_SAMPLE_CALLCHAIN);
	/* For a tracepoint, perf prints its fields in place of the period. */
	sample->has_period = spec->attr.type != PERF_TYPE_TRACEPOINT;
	if (!sample->has_period)
		sample->layout = tracepoints_layout(&replay->tracepoints, spec->attr.config);
	return recent;
}

static void count_switch(struct sink *sink, const struct sequenced_record *entry)
{
	struct perf_sample thread = thread_of(entry);

	if (entry->ending)
		sink_end_thread(sink, &thread, entry->ending == ENDS_PROCESS);
	else
		sink_switch(sink, &thread,
			    !(entry->misc & PERF_RECORD_MISC_SWITCH_OUT)      ? SWITCH_IN :
			    entry->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? SWITCH_PREEMPTED :
										SWITCH_OUT);
}

/* Only the samples in a close-up pay for a site at each address. */
static struct code_site *const *walk_closely(const struct replay *replay, struct walker *walker,
					     const struct sequenced_record *entry, size_t *count)
{
	size_t start = walker->count;

	walker->parts_addresses = true;
	walk_sample(walker, entry, replay->machine);
	walker->parts_addresses = false;
	*count = walker->count - start;
	return walker->sites + start;
}

static void count_sample(struct replay *replay, struct worker *worker, size_t index)
{
	const struct sequenced_record *entry = &worker->batch.items[index];
	struct site_range range = worker->ranges[index];
	size_t count = range.end - range.start;
	struct code_site *const *sites = count ? worker->walker.sites + range.start : NULL;
	struct recent_thread *thread = recall_thread(replay, worker, entry);
	struct perf_sample *sample = &thread->sample;
	bool java = thread->is_java;

	set_time(sample, entry->sample.origin.time);
	sample->period = entry->sample.period;
	sample->position = replay->first_position + worker->turn + index;
	sample->is_unwound = walk_unwinds(entry);
	sample->bytes = entry->sample.fields;
	if (sample->is_unwound && !replay->recording->is_builtin && count > 0 &&
	    sites[count - 1]->key.unwound)
		worker->stopped_at_jit += module_is_jit(span_of(sites[count - 1]->module));
	if (site_namer_needs_addresses(&worker->namer, sites, count, java))
		sites = walk_closely(replay, &worker->walker, entry, &count);
	worker->path.depth = 0;
	site_namer_add(&worker->namer, sites, count, java, &worker->path);
	if (range.missing_root)
		site_namer_add_mark(&worker->namer, range.missing_root, &worker->path);
	worker->malformed += !sink_add(worker->sink, sample, &worker->path);
	worker->samples++;
}

static void count_batch(struct replay *replay, struct worker *worker)
{
	if (replay->only_sink)
		await_earlier_batches(replay, worker);
	for (size_t i = 0; i < worker->batch.count; i++) {
		if (worker->batch.items[i].spec)
			count_sample(replay, worker, i);
		else
			count_switch(worker->sink, &worker->batch.items[i]);
	}
	set_turn(replay, worker, NO_TURN);
}

static void begin_walking(struct replay *replay, struct worker *worker)
{
	bool prints_offsets = recording_perf_before(replay->recording, PERF_VERSION(6, 5)) &&
			      !recording_perf_before(replay->recording, PERF_VERSION(5, 3));

	memset(worker->recent, 0, sizeof(worker->recent));
	worker->walker = walker_open(replay->objects);
	worker->walker.goes_deep = worker->namer.counts_leaves = replay->recording->is_builtin;
	for (enum address_source source = 0; source < ADDRESS_SOURCES; source++)
		worker->walker.shows_address[source] = frames_need_address(replay->options) &&
						       (!prints_offsets || source == FROM_IP);
	worker->namer.awaits_names = !replay->cutter || !replay->cutter->takes_all;
}

static void cut(struct replay *replay, struct worker *worker, uint64_t time)
{
	sink_cut(worker->sink, replay->cutter, time, replay->sequencer.omissions.lost_events);
	if (!replay->cutter->takes_all)
		return;
	walker_close(&worker->walker);
	site_namer_release(&worker->namer);
	tasks_sweep(replay->sequencer.tasks);
	malloc_return_free_pages();
	worker->namer = (struct site_namer){ .frames = perf_run_namer(replay->run) };
	begin_walking(replay, worker);
}

static void work(void *context, size_t index)
{
	struct replay *replay = context;
	struct worker *worker = &replay->workers[index];

	begin_walking(replay, worker);
	worker->sink = replay->only_sink ? replay->only_sink : sink_open(replay->run);
	while (take_batch(replay, worker)) {
		worker->malformed += batch_parse(&worker->batch);
		walk_batch(replay, worker);
		count_batch(replay, worker);
		if (replay->cutter && replay->sequencer.is_at_cut)
			cut(replay, worker, replay->sequencer.cut);
	}
	if (replay->cutter)
		cut(replay, worker, replay->sequencer.latest + 1);
	if (!replay->only_sink)
		sink_close(worker->sink);
	walker_close(&worker->walker);
	path_release(&worker->path);
	batch_release(&worker->batch);
	free(worker->ranges);
}

static struct host host_of(struct recording *recording, const struct perf_options *options,
			   const struct input *in, const struct profile *profile)
{
	unsigned wants = profile->close_up ? 0 : profile->wants;
	struct stat status;
	bool is_file = !options->live && fstat(in->fd, &status) == 0 && S_ISREG(status.st_mode);

	return (struct host){
		.name = buffer_string(&recording->host),
		.release = buffer_string(&recording->release),
		.time = is_file ? status.st_mtim : (struct timespec){ 0 },
		.symfs = options->symfs,
		.kallsyms = options->kallsyms,
		.machine = recording_machine(recording),
		.old_plt = recording_perf_before(recording, PERF_VERSION(6, 3)),
		.is_builtin = recording->is_builtin,
		.live_files = options->live ? options->live->files : NULL,
		.parts_addresses = frames_need_address(options) || recording->is_builtin ||
				   wants & WANTS_ADDRESSES,
		.parts_lines = wants & WANTS_PLACES,
		.keeps_junk = options->addrs,
	};
}

/* A timer's or a counter's interrupt is seen late, unless the CPU itself notes the instruction. */
static bool has_exact_addresses(const struct recording *recording)
{
	for (size_t i = 0; i < recording->specs.count; i++) {
		const struct perf_event_attr *attr = &recording->specs.items[i].attr;
		bool is_timer = attr->config == PERF_COUNT_SW_CPU_CLOCK ||
				attr->config == PERF_COUNT_SW_TASK_CLOCK;
		bool counts_each = attr->type == PERF_TYPE_TRACEPOINT ||
				   (!attr->freq && attr->sample_period == 1);

		if (attr->type == PERF_TYPE_SOFTWARE ? is_timer :
						       !counts_each && attr->precise_ip < 2)
			return false;
	}
	return true;
}

static void report_omissions(struct replay *replay, struct sink *sink, struct stream *stream,
			     struct report *report)
{
	const struct omissions *omissions = &replay->sequencer.omissions;
	uint64_t malformed = omissions->malformed, samples = 0, stopped_at_jit = 0;
	const char *file = stream->in->name;

	for (unsigned i = 0; i < replay->threads; i++) {
		malformed += replay->workers[i].malformed;
		samples += replay->workers[i].samples;
		stopped_at_jit += replay->workers[i].stopped_at_jit;
	}
	if (omissions->lost_events || omissions->lost_samples)
		sink_lost(sink, omissions->lost_events > omissions->lost_samples ?
					omissions->lost_events :
					omissions->lost_samples);
	if (replay->options->srcline)
		report_remark(
			report,
			"--srcline applies to the text of 'perf script -F +srcline'; for source lines in perf.data, use --inline --context");
	if (100 * stopped_at_jit > PERCENT_WORTH_A_WORD * samples)
		report_remark_on(report, REMARK_ON_NAMES, "",
				 "%" PRIu64
				 "%% of the stacks stop at JIT code, which DWARF cannot unwind; "
				 "record with --call-graph fp",
				 100 * stopped_at_jit / samples);
	if (stream->unflushed && !stream->failure.text[0])
		report_remark(report, "%s: 'perf record -z' left out its last few records", file);
	if (replay->sequencer.from_simpleperf && !replay->options->symfs)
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
	if (replay->sequencer.order.overflowed)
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
	struct objects *objects =
		objects_new(host_of(recording, options, stream->in, load->profile));
	struct sink *sink = sink_open(run);
	struct replay replay = {
		.run = run,
		.options = options,
		.recording = recording,
		.buffers = &stream->buffers,
		.objects = objects,
		.machine = recording_machine(recording),
		.tracepoints = tracepoints_read(buffer_span(&recording->tracepoint_formats)),
		.first_position = load->chunks << CHUNK_LINE_BITS,
		.only_sink = options_need_order(options) || options->live ? sink : NULL,
		.cutter = options->live ? options->live->cutter : NULL,
		.workers = alloc_aligned(threads * sizeof(struct worker)),
		.threads = threads,
		.sequencer = sequencer_open(recording, stream, objects),
		.progress = stream->live ? (struct progress){ 0 } : progress_start(stream->in),
		.turn_ended = PTHREAD_COND_INITIALIZER,
	};

	thread_init_brief_lock(&replay.sequencer_lock);
	thread_init_brief_lock(&replay.turn_lock);
	for (unsigned i = 0; i < threads; i++)
		replay.workers[i] = (struct worker){ .turn = NO_TURN,
						     .namer.frames = perf_run_namer(run) };
	workers_run(threads, threads, work, &replay);
	progress_end(&replay.progress);
	load->chunks += (replay.entries >> CHUNK_LINE_BITS) + 1;
	for (unsigned i = 0; i < threads; i++) {
		objects_take_counts(objects, &replay.workers[i].namer.counts);
		site_namer_look_again(&replay.workers[i].namer, perf_run_late_names(run));
		site_namer_release(&replay.workers[i].namer);
	}
	report_omissions(&replay, sink, stream, load->report);
	objects_report(objects, load->report);
	load->profile->facts.has_exact_addresses = has_exact_addresses(recording);

	sink_close(sink);
	free(replay.workers);
	tracepoints_release(&replay.tracepoints);
	sequencer_close(&replay.sequencer);
	objects_free(objects);
}
