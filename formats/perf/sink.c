#include "formats/perf/sink.h"

#include <inttypes.h>

#include "common/base/buffer.h"
#include "common/base/limits.h"
#include "common/model/tally.h"
#include "common/tables/memo.h"
#include "formats/perf/advice.h"
#include "formats/perf/compat.h"
#include "formats/perf/data/file/live.h"
#include "formats/perf/events.h"
#include "formats/perf/fields.h"
#include "formats/perf/modes/heap.h"
#include "formats/perf/modes/offcpu.h"
#include "formats/perf/modes/wakers.h"
#include "formats/perf/naming/inline.h"
#include "formats/perf/naming/late-names.h"

struct perf_run {
	struct load *load;
	struct perf_options options;
	struct inliner *inliner;
	uint32_t metric; /* Of waits, calls or leaks, which are not the weights of any one event. */
	struct late_names late_names;
	pthread_mutex_t lock; /* Guards the rest. */
	struct events events;
	struct findings findings;
};

struct sink {
	struct perf_run *run;
	const struct perf_options *options;
	struct profile *profile;
	struct tally *tally;
	struct ledger ledger;
	struct offcpu *offcpu; /* NULL unless asked for. */
	struct heap *heap; /* Likewise. */
	struct latency *latency; /* Likewise. */
	struct wakers wakers;
	struct memo roots, label_sets, event_ids;
	struct buffer root;
	LIST_OF(struct sighted {
		struct sighting sighting;
		uint32_t metric;
	}) events;
	struct findings findings;
};

struct perf_run *perf_run_new(struct load *load, const struct perf_options *given)
{
	struct perf_run *run = alloc_zeroed(1, sizeof(*run));
	struct perf_options *options = &run->options;

	run->load = load;
	*options = *given;
	options->compat = load->options->compat;
	if (!options->event_filter)
		options->event_filter = load->options->metric;
	options->time_order |= load->profile->in_sequence;
	options->off_cpu |= options->hot_cold;
	/* That spares logging the samples, and cuts waits at its ends. But only samples that come
	 * in order tell at once which is the first. */
	if (options->off_cpu ? !time_range_needs_last(load_time(load)) :
			       !time_range_is_relative(load_time(load)))
		options->time = load_take_time(load);
	options->time.start -= options->time.start % 1000; /* Samples keep only microseconds. */
	if (options->off_cpu || options->leaks || options->latency)
		run->metric = metrics_describe(
			&load->metrics,
			(struct metric){ options->peak	   ? "peak" :
					 options->leaks	   ? "live" :
					 options->latency  ? "latency" :
					 options->hot_cold ? "wall" :
							     "offcpu",
					 unit_named(options->leaks ? "bytes" : "us"),
					 .is_rooted_in_threads = !options->no_comm });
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
	late_names_release(&run->late_names);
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

void perf_run_set_end(struct perf_run *run, uint64_t until)
{
	run->options.until = until;
}

struct late_names *perf_run_late_names(struct perf_run *run)
{
	return &run->late_names;
}

void perf_run_end_input(struct perf_run *run)
{
	struct metrics *metrics = &run->load->metrics;

	if (!run->metric) {
		events_offer(&run->events, &run->options, metrics);
		return;
	}
	metrics_take_charge(metrics);
	metrics_offer(metrics, run->metric,
		      span_of(run->load->profile->metrics.items[run->metric].name), true);
}

bool perf_run_finish(struct perf_run *run, struct error *error)
{
	const struct perf_options *options = &run->options;
	struct report *report = run->load->report;

	if (!advice_check(&run->findings, options, error))
		return false;
	if (options->off_cpu)
		events_report_untimed(&run->events, options->hot_cold, report);
	else if (!run->metric && !events_finish(&run->events, options, run->load, error))
		return false;
	late_names_give(&run->late_names, run->load->view);
	if (run->inliner)
		inliner_report(run->inliner, report);
	advice_give(&run->findings, options, run->load);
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
	sink->wakers.profile = profile;
	sink->ledger = (struct ledger){ sink->options, profile, sink->tally, run->metric,
					&sink->findings };
	if (sink->options->latency)
		sink->latency = latency_open(&sink->ledger);
	if (sink->options->off_cpu || sink->options->latency)
		sink->offcpu = offcpu_open(&sink->ledger, sink->latency);
	if (sink->options->leaks)
		sink->heap = heap_open(&sink->ledger);
	return sink;
}

void sink_close(struct sink *sink)
{
	struct perf_run *run = sink->run;

	if (sink->offcpu)
		offcpu_close(sink->offcpu);
	if (sink->heap)
		heap_close(sink->heap);
	if (sink->latency)
		latency_close(sink->latency);
	tally_close(sink->tally);

	pthread_mutex_lock(&run->lock);
	for (uint32_t event = 0; event < sink->events.count; event++)
		events_note(&run->events, event, sink->events.items[event].sighting);
	findings_add(&run->findings, &sink->findings);
	pthread_mutex_unlock(&run->lock);

	dict_release(&sink->wakers.local_ids);
	memo_release(&sink->roots);
	memo_release(&sink->label_sets);
	memo_release(&sink->event_ids);
	buffer_release(&sink->root);
	free(sink->events.items);
	free(sink);
}

void sink_cut(struct sink *sink, struct cutter *cutter, uint64_t time, uint64_t lost)
{
	if (sink->offcpu && !sink->latency)
		offcpu_cut(sink->offcpu, time / 1000);
	tally_close(sink->tally);
	cutter->cut(cutter, sink->profile, time, lost);
	sink->tally = sink->ledger.tally = tally_open(sink->profile);
	if (!cutter->takes_all)
		return;

	struct profile *old = profile_shed_tables(sink->profile);

	if (sink->offcpu)
		offcpu_renumber(sink->offcpu, old);
	memo_release(&sink->roots);
	memo_release(&sink->label_sets);
	sink->roots = sink->label_sets = (struct memo){ 0 };
	profile_free(old);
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

static uint32_t find_root(struct sink *sink, const struct perf_sample *sample)
{
	struct span comm = span_trim(sample->comm);

	if (!comm.len || sink->options->no_comm)
		return NO_LOCATION;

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
	return root;
}

/* Completes a leaf-first path and turns it around. Returns whether it has a root. */
static bool add_root(struct sink *sink, struct perf_sample *sample, struct path *path)
{
	if (!sample->ids.has_root)
		sample->ids.root = find_root(sink, sample);
	sample->ids.has_root = true;
	if (sample->ids.root != NO_LOCATION)
		path_push(path, sample->ids.root);
	path_reverse(path, 0);
	return sample->ids.root != NO_LOCATION;
}

static uint32_t find_event(struct sink *sink, struct event_key event)
{
	struct perf_run *run = sink->run;
	struct fingerprint key = fingerprint_with(fingerprint_of(event.name),
						  2 * event.hidden_from_perl + event.has_period);
	uint32_t id;

	if (memo_get(&sink->event_ids, key, &id))
		return id;
	pthread_mutex_lock(&run->lock);
	id = events_add(&run->events, event, run->load, sink->options);
	while (sink->events.count <= id) {
		uint32_t metric = events_metric(&run->events, (uint32_t)sink->events.count);

		LIST_ADD(sink->events, (struct sighted){ .metric = metric });
	}
	pthread_mutex_unlock(&run->lock);
	memo_put(&sink->event_ids, key, id);
	return id;
}

/* Returns the event's metric. */
static uint32_t sight_event(struct sink *sink, struct perf_sample *sample, bool hidden_from_perl)
{
	/* Whether Perl sees it goes by more than the event. */
	if (!sample->ids.has_event || sink->options->compat)
		sample->ids.event = find_event(
			sink,
			(struct event_key){ sample->event, sample->has_period, hidden_from_perl });
	sample->ids.has_event = true;

	struct sighted *event = &sink->events.items[sample->ids.event];

	sighting_add(&event->sighting, (struct sighting){ 1, sample->position });
	return event->metric;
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

static uint32_t find_labels(struct sink *sink, const struct perf_sample *sample)
{
	const int64_t ids[] = { sample->tid, sample->pid,
				sample->has_cpu ? (int64_t)sample->cpu : -1 };
	struct fingerprint key = fingerprint_with(fingerprint_of(sample->comm),
						  hash_bytes(ids, sizeof(ids)));
	uint32_t id;

	if (sample->process.len)
		key = fingerprint_join(key, fingerprint_with(fingerprint_of(sample->process), 1));
	if (sample->cgroup.len)
		key = fingerprint_join(key, fingerprint_with(fingerprint_of(sample->cgroup), 2));
	if (memo_get(&sink->label_sets, key, &id))
		return id;

	const struct label labels[] = {
		label_text("thread", span_trim(sample->comm)), label_id("tid", ids[0]),
		label_text("process", sample->process),	       label_id("pid", ids[1]),
		label_text("cgroup", sample->cgroup),	       label_id("cpu", ids[2]),
	};

	id = profile_add_labels(sink->profile, labels, COUNT_OF(labels));
	memo_put(&sink->label_sets, key, id);
	return id;
}

static uint32_t labels_of(struct sink *sink, struct perf_sample *sample)
{
	if (!(sink->profile->wants & WANTS_LABELS))
		return NO_LABELS;
	if (!sample->ids.has_labels)
		sample->ids.labels = find_labels(sink, sample);
	sample->ids.has_labels = true;
	return sample->ids.labels;
}

/* What the profile logs of a sample. */
static struct sample logged(struct sink *sink, struct perf_sample *sample, weight_t weight)
{
	return (struct sample){ .weight = weight,
				.time = sample->has_time ? sample->time * 1000 : SAMPLE_NO_TIME,
				.labels = labels_of(sink, sample) };
}

static bool add_wakeup(struct sink *sink, struct perf_sample *sample, struct path *path)
{
	add_root(sink, sample, path);
	path_reverse(path, 0);
	offcpu_wake(sink->offcpu, wakers_read(&sink->wakers, sample, path), sample->time, path);
	return true;
}

static bool add_timed(struct sink *sink, struct perf_sample *sample, struct path *path)
{
	enum event_role role = events_role(sample->event);
	bool rooted = add_root(sink, sample, path);

	sight_event(sink, sample, false);
	offcpu_advance(sink->offcpu, sample->time);
	if (sink->latency)
		latency_observe(sink->latency, sample, path);
	if (role == EVENT_SWITCH)
		offcpu_block(sink->offcpu, sample, labels_of(sink, sample), path, rooted);
	if (role == EVENT_CLOCK && sink->latency)
		latency_add_part(sink->latency, sample->tid, path, logged(sink, sample, 0));
	if (role != EVENT_CLOCK || !sink->options->hot_cold || !is_in_range(sink, sample))
		return true;
	sink->findings.counts[sample->has_period ? FOUND_ON_CPU : FOUND_NO_PERIOD]++;

	/* A clock's period is in nanoseconds. */
	uint64_t microseconds = sample->period / 1000 + (sample->period % 1000 >= 500);

	return tally_add_sample(sink->tally, path, sink->run->metric,
				logged(sink, sample, weight_of(microseconds)));
}

/* perf turns its events off one by one, so after --until a free may go unseen. */
static bool add_heap_event(struct sink *sink, struct perf_sample *sample, struct path *path)
{
	add_root(sink, sample, path);
	if (!sink->options->until || sample->time <= sink->options->until)
		heap_add(sink->heap, sample, path, labels_of(sink, sample));
	return true;
}

static bool add_call_event(struct sink *sink, struct perf_sample *sample, struct path *path)
{
	add_root(sink, sample, path);
	latency_add(sink->latency, sample, path, logged(sink, sample, 0));
	return true;
}

static bool is_of_helper(const struct sink *sink, const struct perf_sample *sample)
{
	return sink->options->is_by_record && is_helper_of_record(sample->comm);
}

/* record's probes take any argument as unsigned, so malloc(-1) would outweigh all else. */
static bool weigh_by_field(const struct perf_options *options, const struct perf_sample *sample,
			   weight_t *weight)
{
	return fields_weigh(options->weight, sample, weight) &&
	       !(options->is_by_record && *weight > weight_of(INT64_MAX));
}

bool sink_add(struct sink *sink, struct perf_sample *sample, struct path *frames)
{
	const struct perf_options *options = sink->options;
	uint64_t *counts = sink->findings.counts;

	counts[FOUND_SAMPLES]++;
	counts[FOUND_CHAINS] += sample->has_chain;
	note_time(sink, sample);
	if (sink->run->metric && frames->depth + 2 > LIMIT_DEPTH)
		return false; /* It leaves no room for the root and for [preempted]. */
	if (sink->offcpu && options->wakers && sample->layout)
		return add_wakeup(sink, sample, frames);
	if (is_of_helper(sink, sample))
		return true;
	if (sink->offcpu && !(sink->latency && sample->layout))
		return add_timed(sink, sample, frames);
	if (!is_in_range(sink, sample))
		return true;
	if (sink->heap)
		return add_heap_event(sink, sample, frames);
	if (sink->latency)
		return add_call_event(sink, sample, frames);

	bool hidden_from_perl = options->compat && compat_hides_event(sample);
	weight_t weight = WEIGHT_ONE;

	if (options->weight && !weigh_by_field(options, sample, &weight)) {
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
	if (sink->latency)
		latency_advance(sink->latency, thread);
	if (sink->heap)
		heap_advance(sink->heap, thread->time);
	if (!sink->offcpu)
		return;
	sink->findings.counts[FOUND_SWITCHES]++;
	note_time(sink, thread);
	offcpu_advance(sink->offcpu, thread->time);
	if (kind == SWITCH_IN) {
		offcpu_resume(sink->offcpu, thread->tid, thread->time);
	} else if (!is_of_helper(sink, thread) &&
		   !offcpu_confirm(sink->offcpu, thread->tid, kind == SWITCH_PREEMPTED)) {
		/* The sample was lost, but the time is still known. */
		struct perf_sample lost = *thread;
		struct path path = { 0 };

		path_push(&path, profile_name(sink->profile, SPAN("[unknown]")));

		bool rooted = add_root(sink, &lost, &path);

		offcpu_block_unsampled(sink->offcpu, thread, labels_of(sink, &lost), &path, rooted,
				       kind == SWITCH_PREEMPTED);
		path_release(&path);
	}
}

void sink_end_thread(struct sink *sink, const struct perf_sample *thread, bool with_process)
{
	if (sink->latency) {
		latency_advance(sink->latency, thread);
		latency_end_thread(sink->latency, thread->tid);
	}
	if (sink->heap && with_process)
		heap_end_process(sink->heap, thread->pid);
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
