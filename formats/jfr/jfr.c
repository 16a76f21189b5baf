/* jfr.c - the row for recordings of the JDK's Flight Recorder, which async-profiler writes too. */

#include <inttypes.h>

#include "common/base/workers.h"
#include "formats/jfr/samples.h"

#define MOST_THREADS 4 /* Each holds a chunk in memory. */

/* What all the inputs have held. */
struct state {
	struct jfr_summary summary;
	struct jfr_throttled throttled;
	bool lost;
};

/* How many chunks had a trouble, and that of the earliest, whichever thread found its own first. */
struct trouble {
	uint64_t count, chunk;
	struct error error;
};

/* The reading of one input. Chunks stand alone, so each thread takes whole ones. */
struct job {
	struct load *load;
	struct jfr_adder *adders[MOST_THREADS];

	pthread_mutex_t input_lock; /* Guards the next three. */
	struct jfr_input input;
	uint64_t chunks;
	struct error cut; /* Why the input could not be read to its end. */
	atomic_bool ended;

	struct turns turns; /* One for each chunk. They guard these two and the load's state. */
	struct jfr_settings settings;
	uint64_t intervals[JFR_METRICS];

	pthread_mutex_t lock; /* Guards the load's metrics, and these. */
	struct trouble fault; /* It costs the rest of its chunk. */
	struct trouble failure; /* It costs the whole input. */
};

static enum fit probe(struct span head)
{
	return span_equal(span_before(head, lesser(head.len, JFR_MAGIC.len)), JFR_MAGIC) ?
		       FIT_CERTAIN :
		       FIT_NONE;
}

static bool take_chunk(struct job *job, struct jfr_chunk *chunk, uint64_t *number)
{
	pthread_mutex_lock(&job->input_lock);

	bool taken = !job->ended && jfr_chunk_claim(chunk, &job->input, &job->cut) &&
		     chunk->bytes.len;

	if (!taken)
		job->ended = true;
	*number = job->chunks++;
	pthread_mutex_unlock(&job->input_lock);
	return taken;
}

static void note_trouble(struct job *job, struct trouble *trouble, uint64_t chunk,
			 const struct error *error)
{
	pthread_mutex_lock(&job->lock);
	if (trouble->count++ == 0 || chunk < trouble->chunk)
		*trouble = (struct trouble){ trouble->count, chunk, *error };
	pthread_mutex_unlock(&job->lock);
}

/* What depends on the order of the chunks. One that could not be loaded has no events. */
static void take_turn(struct job *job, uint64_t number, struct jfr_events *events)
{
	struct state *state = job->load->state;

	turns_wait(&job->turns, number);
	if (events) {
		jfr_events_pass_settings(events, &job->settings);
		for (enum jfr_metric metric = 0; number == 0 && metric < JFR_METRICS; metric++)
			job->intervals[metric] = jfr_events_interval(events, metric);
		state->throttled = events->throttled.name ? events->throttled : state->throttled;
		state->lost |= events->lost;
	}
	turns_pass(&job->turns, number + 1);
}

static void add_chunk(struct job *job, struct jfr_adder *adder, struct jfr_chunk *chunk,
		      uint64_t number)
{
	struct error error;
	struct jfr_events events;

	if (!jfr_chunk_load(chunk, job->input.in, &error)) {
		take_turn(job, number, NULL);
		note_trouble(job, &job->fault, number, &error);
		return;
	}
	jfr_events_open(&events, chunk);
	take_turn(job, number, &events);
	if (!jfr_adder_add(adder, &events, &error)) {
		note_trouble(job, &job->failure, number, &error);
		job->ended = true;
	} else if (!jfr_chunk_check(chunk, job->input.in, &error)) {
		note_trouble(job, &job->fault, number, &error);
	}
	jfr_events_close(&events);
}

static void work(void *context, size_t index)
{
	struct job *job = context;
	struct jfr_chunk chunk = { 0 };

	job->adders[index] = jfr_adder_open(job->load, &job->lock, job->intervals);
	for (uint64_t number; take_chunk(job, &chunk, &number);)
		add_chunk(job, job->adders[index], &chunk, number);
	jfr_chunk_release(&chunk);
}

/* Without samples to log, a chunk is most of the memory in use, and a second would double it. */
static unsigned threads_for(const struct load *load)
{
	if (load->profile->in_sequence || !(load->profile->wants & WANTS_SAMPLES))
		return 1;
	return (unsigned)lesser(workers_count(load->options->threads), MOST_THREADS);
}

/* What could be read in spite of some damage is worth having. */
static bool keep_the_rest(struct load *load, const struct error *damage, const char *outcome,
			  struct error *error)
{
	if (!*damage->text)
		return true;
	if (!load->profile->additions)
		return error_set(error, "%s", damage->text);
	report_damage(load->report, "%s; %s", damage->text, outcome);
	return true;
}

static bool read_file(struct load *load, struct input *in, struct error *error)
{
	struct jfr_summary *summary = &((struct state *)load->state)->summary;
	struct job job = { load, .input_lock = PTHREAD_MUTEX_INITIALIZER, .input.in = in,
			   .turns = TURNS_INIT, .lock = PTHREAD_MUTEX_INITIALIZER };
	unsigned threads = threads_for(load), met = 0;

	workers_run(threads, threads, work, &job);
	for (unsigned i = 0; i < threads; i++)
		met |= jfr_adder_close(job.adders[i], summary);
	if (met)
		metrics_prefer(&load->metrics, summary->metrics[__builtin_ctz(met)].id);
	if (job.failure.count)
		return error_set(error, "%s", job.failure.error.text);
	if (job.input.unfinished && !*job.cut.text)
		error_set(&job.cut, "%s: the JFR recording is cut short: it was still running",
			  in->name);
	return keep_the_rest(load, &job.fault.error,
			     job.fault.count > 1 ? "several chunks were kept only up to a fault" :
						   "its chunk was kept only up to the fault",
			     error) &&
	       keep_the_rest(load, &job.cut, "only the samples before that were kept", error);
}

static void remark(struct report *report, const struct state *state, enum jfr_metric metric)
{
	const struct jfr_summary *summary = &state->summary;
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
	if (metric == JFR_OFF_CPU && state->throttled.name)
		report_remark(
			report,
			"'offcpu' is likely too low: the JVM reached its limit of %g events of %s "
			"a second, and left out the rest; for all of them, record with '%s#throttle=off'",
			state->throttled.per_second, state->throttled.name, state->throttled.name);
	if (state->lost) {
		report->lost.tracer = "the JVM";
		report->lost.cure = "so the shares may be off";
	}
}

static bool finish(struct load *load, struct error *error)
{
	const struct state *state = load->state;
	bool has_events = false;

	for (enum jfr_metric metric = 0; metric < JFR_METRICS; metric++) {
		const struct jfr_totals *totals = &state->summary.metrics[metric];

		has_events |= totals->events > 0;
		if (totals->events && load->view->metrics.items[totals->id].chosen)
			remark(load->report, state, metric);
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
	.state_size = sizeof(struct state),
	.finish = finish,
};
