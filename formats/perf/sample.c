#include "formats/perf/sample.h"

#include <inttypes.h>

#include "common/base/buffer.h"
#include "common/base/limits.h"
#include "common/model/tally.h"
#include "common/tables/memo.h"
#include "formats/perf/advice.h"
#include "formats/perf/compat.h"
#include "formats/perf/events.h"
#include "formats/perf/fields.h"
#include "formats/perf/leaks.h"
#include "formats/perf/naming/inline.h"
#include "formats/perf/offcpu.h"

struct perf_run {
	struct load *load;
	struct perf_options options;
	struct inliner *inliner;
	pthread_mutex_t lock; /* Guards the rest. */
	struct events events;
	struct findings findings;
};

struct sink {
	struct perf_run *run;
	const struct perf_options *options;
	struct profile *profile;
	struct tally *tally;
	struct offcpu *offcpu; /* NULL unless asked for. */
	struct leaks *leaks; /* Likewise. */
	struct memo roots, threads, event_ids;
	struct buffer root;
	struct sighting *sightings; /* By event. */
	size_t events, events_capacity;
	struct findings findings;
};

struct perf_run *perf_run_new(struct load *load)
{
	struct perf_run *run = alloc_zeroed(1, sizeof(*run));
	struct perf_options *options = &run->options;

	run->load = load;
	*options = load->options->perf;
	options->compat = load->options->compat;
	if (!options->event_filter)
		options->event_filter = load->options->metric;
	load->has_threads |= !options->no_comm; /* A comm is a thread's name. */
	options->time_order |= load->profile->in_sequence;
	options->off_cpu |= options->hot_cold;
	/* That spares logging the samples, and cuts waits at its ends. But only samples that come
	 * in order tell at once which is the first. */
	if (options->off_cpu || !time_range_is_relative(&load->options->time))
		options->time = load_take_time(load);
	options->time.start -= options->time.start % 1000; /* Samples keep only microseconds. */
	run->inliner = options->inlines ? inliner_new(options) : NULL;
	pthread_mutex_init(&run->lock, NULL);
	return run;
}

void perf_run_free(struct perf_run *run)
{
	if (!run)
		return;
	inliner_free(run->inliner);
	events_release(&run->events);
	pthread_mutex_destroy(&run->lock);
	free(run);
}

const struct perf_options *perf_run_options(const struct perf_run *run)
{
	return &run->options;
}

struct frame_namer perf_run_namer(const struct perf_run *run)
{
	return (struct frame_namer){ &run->options, run->load->profile, .inliner = run->inliner };
}

bool perf_run_finish(struct perf_run *run, struct error *error)
{
	const struct perf_options *options = &run->options;
	struct profile *profile = run->load->profile;
	struct report *report = run->load->report;

	if (!advice_check(&run->findings, options, error))
		return false;
	if (options->off_cpu) {
		events_report_untimed(&run->events, options->hot_cold, report);
		profile->unit = "us";
	} else if (options->leaks) {
		profile->unit = "bytes";
	} else if (events_select(&run->events, options, report, error)) {
		events_describe(&run->events, options, run->findings.counts[FOUND_PERIODS],
				profile);
		profile_choose_metrics(profile);
	} else {
		return false;
	}
	if (run->inliner)
		inliner_report(run->inliner, report);
	advice_give(&run->findings, options, profile, report);
	if (options->hot_cold)
		offcpu_mark_cold(profile);
	return true;
}

struct sink *sink_open(struct perf_run *run)
{
	struct sink *sink = alloc_zeroed(1, sizeof(*sink));
	struct profile *profile = run->load->profile;

	sink->run = run;
	sink->options = &run->options;
	sink->profile = profile;
	sink->tally = tally_open(profile);
	if (sink->options->off_cpu)
		sink->offcpu = offcpu_open(sink->options, profile, sink->tally, &sink->findings);
	if (sink->options->leaks)
		sink->leaks = leaks_open(sink->tally, &sink->findings);
	return sink;
}

void sink_close(struct sink *sink)
{
	struct perf_run *run = sink->run;

	if (sink->offcpu)
		offcpu_close(sink->offcpu);
	if (sink->leaks)
		leaks_close(sink->leaks);
	tally_close(sink->tally);

	pthread_mutex_lock(&run->lock);
	for (uint32_t event = 0; event < sink->events; event++)
		events_note(&run->events, event, sink->sightings[event]);
	findings_add(&run->findings, &sink->findings);
	pthread_mutex_unlock(&run->lock);

	memo_release(&sink->roots);
	memo_release(&sink->threads);
	memo_release(&sink->event_ids);
	buffer_release(&sink->root);
	free(sink->sightings);
	free(sink);
}

static void add_id(struct buffer *root, char separator, int64_t id)
{
	buffer_add_byte(root, separator);
	if (id == SAMPLE_NO_ID)
		buffer_add_byte(root, '?');
	else
		buffer_printf(root, "%" PRId64, id);
}

static uint32_t name_root(struct sink *sink, struct span comm, int64_t pid, int64_t tid)
{
	const struct perf_options *options = sink->options;
	struct buffer *root = &sink->root;

	root->len = 0;
	frames_add_comm(root, comm);
	if (options->compat)
		compat_shift_ids(&pid, &tid);
	if (options->pid || options->tid)
		add_id(root, '-', pid);
	if (options->tid)
		add_id(root, '/', tid);
	return profile_add_frame(sink->profile, (struct frame){ .name = buffer_span(root) });
}

/* Completes a leaf-first path and turns it around. Returns whether it has a root. */
static bool add_root(struct sink *sink, const struct perf_sample *sample, struct path *path)
{
	struct span comm = span_trim(sample->comm);
	bool rooted = comm.len && !sink->options->no_comm;

	if (rooted) {
		struct fingerprint key = fingerprint_of(comm);
		uint32_t root;

		if (sink->options->pid || sink->options->tid) {
			const int64_t ids[] = { sample->pid, sample->tid };

			key = fingerprint_with(key, hash_bytes(ids, sizeof(ids)));
		}
		if (!memo_get(&sink->roots, key, &root)) {
			root = name_root(sink, comm, sample->pid, sample->tid);
			memo_put(&sink->roots, key, root);
		}
		path_push(path, root);
	}
	path_reverse(path, 0);
	return rooted;
}

static uint32_t sight_event(struct sink *sink, const struct perf_sample *sample,
			    bool hidden_from_perl)
{
	struct fingerprint key = fingerprint_with(fingerprint_of(sample->event), hidden_from_perl);
	uint32_t event;

	if (!memo_get(&sink->event_ids, key, &event)) {
		pthread_mutex_lock(&sink->run->lock);
		event = events_add(&sink->run->events, sample->event, hidden_from_perl);
		pthread_mutex_unlock(&sink->run->lock);
		memo_put(&sink->event_ids, key, event);
		ARRAY_RESERVE(sink->sightings, sink->events_capacity, (size_t)event + 1);
		while (sink->events <= event)
			sink->sightings[sink->events++] = (struct sighting){ 0 };
	}
	sighting_add(&sink->sightings[event], (struct sighting){ 1, sample->position });
	return event;
}

static void note_time(struct sink *sink, const struct perf_sample *sample)
{
	sink->findings.counts[FOUND_NO_TIME] += !sample->has_time;
	if (!sink->options->time.given)
		return;
	time_extent_add(&sink->findings.extent, sample->time * 1000);
	if (time_range_is_relative(&sink->options->time))
		time_range_anchor(&sink->run->options.time, sample->time * 1000);
}

static bool is_in_range(struct sink *sink, const struct perf_sample *sample)
{
	if (time_range_holds(&sink->options->time, sample->time * 1000))
		return true;
	sink->findings.counts[FOUND_OUT_OF_RANGE]++;
	return false;
}

/* What the profile logs of a sample. */
static struct sample logged(struct sink *sink, const struct perf_sample *sample, weight_t weight)
{
	struct sample entry = { .weight = weight,
				.time = sample->has_time ? sample->time * 1000 : SAMPLE_NO_TIME };

	if (!(sink->profile->wants & WANTS_SAMPLES))
		return entry;

	struct fingerprint key = fingerprint_with(fingerprint_of(sample->comm),
						  (uint64_t)sample->tid);

	if (!memo_get(&sink->threads, key, &entry.thread)) {
		entry.thread = samples_thread(sink->profile, span_trim(sample->comm), sample->tid);
		memo_put(&sink->threads, key, entry.thread);
	}
	return entry;
}

static bool add_timed(struct sink *sink, const struct perf_sample *sample, struct path *path)
{
	enum event_role role = events_role(sample->event);
	bool rooted = add_root(sink, sample, path);

	sight_event(sink, sample, false);
	offcpu_advance(sink->offcpu, sample->time);
	if (role == EVENT_SWITCH)
		offcpu_block(sink->offcpu, sample, logged(sink, sample, 0).thread, path, rooted);
	if (role != EVENT_CLOCK || !sink->options->hot_cold || !is_in_range(sink, sample))
		return true;
	sink->findings.counts[sample->has_period ? FOUND_ON_CPU : FOUND_NO_PERIOD]++;

	/* A clock's period is in nanoseconds. */
	uint64_t microseconds = sample->period / 1000 + (sample->period % 1000 >= 500);

	return tally_add_sample(sink->tally, path, OFFCPU_HOT,
				logged(sink, sample, weight_of(microseconds)));
}

/* perf turns its events off one by one, so after --until a free may go unseen. */
static bool add_heap_event(struct sink *sink, const struct perf_sample *sample, struct path *path)
{
	add_root(sink, sample, path);
	if (!sink->options->until || sample->time <= sink->options->until)
		leaks_add(sink->leaks, sample, path, logged(sink, sample, 0));
	return true;
}

bool sink_add(struct sink *sink, const struct perf_sample *sample, struct path *frames)
{
	const struct perf_options *options = sink->options;
	uint64_t *counts = sink->findings.counts;

	counts[FOUND_SAMPLES]++;
	counts[FOUND_PERIODS] += sample->has_period;
	counts[FOUND_CHAINS] += sample->has_chain;
	note_time(sink, sample);
	if (sink->offcpu) /* Room for the root and for [preempted]. */
		return frames->depth + 2 <= LIMIT_DEPTH && add_timed(sink, sample, frames);
	if (!is_in_range(sink, sample))
		return true;
	if (sink->leaks) /* Room for the root. */
		return frames->depth < LIMIT_DEPTH && add_heap_event(sink, sample, frames);

	bool hidden_from_perl = options->compat && compat_hides_event(sample);
	weight_t weight = WEIGHT_ONE;

	if (options->weight && !fields_weigh(options->weight, sample, &weight)) {
		counts[FOUND_NO_FIELD]++;
		return true;
	}
	if (!options->weight && !options->samples && sample->has_period)
		weight = weight_of(options->compat ? compat_period(sample) : sample->period);
	add_root(sink, sample, frames);
	return tally_add_sample(sink->tally, frames, sight_event(sink, sample, hidden_from_perl),
				logged(sink, sample, weight));
}

void sink_switch(struct sink *sink, const struct perf_sample *thread, enum context_switch kind)
{
	if (!sink->offcpu)
		return;
	sink->findings.counts[FOUND_SWITCHES]++;
	note_time(sink, thread);
	offcpu_advance(sink->offcpu, thread->time);
	if (kind == SWITCH_IN) {
		offcpu_resume(sink->offcpu, thread->tid, thread->time);
	} else if (!offcpu_confirm(sink->offcpu, thread->tid, kind == SWITCH_PREEMPTED)) {
		/* The sample was lost, but the time is still known. */
		struct path path = { 0 };

		path_push(&path, profile_name(sink->profile, SPAN("[unknown]")));

		bool rooted = add_root(sink, thread, &path);

		offcpu_block_unsampled(sink->offcpu, thread, logged(sink, thread, 0).thread, &path,
				       rooted, kind == SWITCH_PREEMPTED);
		path_release(&path);
	}
}

void sink_lost(struct sink *sink, uint64_t count)
{
	sink->findings.counts[FOUND_LOSSES]++;
	sink->findings.counts[FOUND_LOST_EVENTS] += count;
}

void sink_trace_error(struct sink *sink)
{
	sink->findings.counts[FOUND_TRACE_ERRORS]++;
}
