/* sink.h - the one stage that every reader feeds. It gives a sample its root, weighs it, and at the
 * end keeps the events that belong together. */
#ifndef FORMATS_PERF_SINK_H
#define FORMATS_PERF_SINK_H

#include "formats/perf/naming/frames.h"
#include "formats/shared/reading.h"

/* Shared by all threads and files. */
struct perf_run *perf_run_new(struct load *load, const struct perf_options *given);
void perf_run_free(struct perf_run *run); /* Accepts NULL. */
const struct perf_options *perf_run_options(const struct perf_run *run);
struct frame_namer perf_run_namer(const struct perf_run *run); /* A new one, for one thread. */

/* Before the sinks of an input are opened: its --until, or 0. */
void perf_run_set_end(struct perf_run *run, uint64_t until);

/* For one thread at a time. They are given in perf_run_finish(). */
struct late_names *perf_run_late_names(struct perf_run *run);

/* Once the sinks of an input are closed: offers its events as metrics. */
void perf_run_end_input(struct perf_run *run);

/* As a format's `finish`: reports on the recording. */
bool perf_run_finish(struct perf_run *run, struct error *error);

/* One thread's way in, for one file. If options_need_order(), a file has only one. */
struct sink *sink_open(struct perf_run *run);
void sink_close(struct sink *sink);

/* Lets the cutter (data/file/live.h) at the profile, to which no other sink may be adding. If it
 * takes all, ids from before are void. */
struct cutter;
void sink_cut(struct sink *sink, struct cutter *cutter, uint64_t time, uint64_t lost);

/* `frames` has the leaf first, and is left in any state. Fails for a stack past LIMIT_DEPTH. */
__attribute__((warn_unused_result)) bool sink_add(struct sink *sink, struct perf_sample *sample,
						  struct path *frames);

/* Of `thread`, only the comm, the ids and the time are used. */
void sink_switch(struct sink *sink, const struct perf_sample *thread, enum context_switch kind);

/* Likewise, once it has exited or run another program. `with_process` if that took the heap. */
void sink_end_thread(struct sink *sink, const struct perf_sample *thread, bool with_process);

/* The kernel dropped events: so many, or 0 if the number is not known. */
void sink_lost(struct sink *sink, uint64_t count);

/* A part of a hardware trace could not be decoded. */
void sink_trace_error(struct sink *sink);

#endif
