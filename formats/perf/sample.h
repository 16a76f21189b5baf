/* sample.h - the one stage that every reader feeds. It gives a sample its root, weighs it, and at
 * the end keeps the events that belong together. */
#ifndef FORMATS_PERF_SAMPLE_H
#define FORMATS_PERF_SAMPLE_H

#include "common/model/path.h"
#include "formats/load.h"
#include "formats/perf/naming/frames.h"

#define SAMPLE_NO_ID INT64_MIN

/* All as `perf script` prints it. What it leaves out is an empty span, or SAMPLE_NO_ID. */
struct perf_sample {
	struct span comm, event;
	struct span text; /* What follows the event; for a tracepoint, `name=value ...`. */
	const struct field_layout *layout; /* Not NULL for a tracepoint in perf.data, */
	struct span bytes; /* which has these in place of a text. */
	struct span process, cgroup; /* Their names. These two may be left zeroed. */
	int64_t pid, tid;
	uint64_t cpu;
	uint64_t time; /* In whole microseconds. */
	uint64_t period;
	uint64_t position; /* Rises through the run, to tell which event came first. */
	bool has_cpu, has_time, has_period;
	bool has_chain; /* Recorded with -g, even if this chain is empty. */
};

enum context_switch { SWITCH_IN, SWITCH_OUT, SWITCH_PREEMPTED };

/* Shared by all threads and files. */
struct perf_run *perf_run_new(struct load *load);
void perf_run_free(struct perf_run *run); /* Accepts NULL. */
const struct perf_options *perf_run_options(const struct perf_run *run);
struct frame_namer perf_run_namer(const struct perf_run *run); /* A new one, for one thread. */

/* Once the sinks of an input are closed: offers its events as metrics. */
void perf_run_end_input(struct perf_run *run);

/* As a format's `finish`: reports on the recording. */
bool perf_run_finish(struct perf_run *run, struct error *error);

/* One thread's way in, for one file. If options_need_order(), a file has only one. */
struct sink *sink_open(struct perf_run *run);
void sink_close(struct sink *sink);

/* `frames` has the leaf first, and is left in any state. Fails for a stack past LIMIT_DEPTH. */
__attribute__((warn_unused_result)) bool
sink_add(struct sink *sink, const struct perf_sample *sample, struct path *frames);

/* Of `thread`, only the comm, the ids and the time are used. */
void sink_switch(struct sink *sink, const struct perf_sample *thread, enum context_switch kind);

/* The kernel dropped events: so many, or 0 if the number is not known. */
void sink_lost(struct sink *sink, uint64_t count);

/* A part of a hardware trace could not be decoded. */
void sink_trace_error(struct sink *sink);

#endif
