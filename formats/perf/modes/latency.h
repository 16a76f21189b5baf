/* latency.h - pairs a function's entries with its returns, and weighs the stack of each call by the
 * microseconds that it took. Under --slower-than, what the call did goes on top (call-parts.h).
 * Samples must arrive in order of time. An entry has the stack pointer in the field `entered`, and
 * a return in `returned`. Paths have their root first. */
#ifndef FORMATS_PERF_MODES_LATENCY_H
#define FORMATS_PERF_MODES_LATENCY_H

#include "formats/perf/modes/ledger.h"
#include "formats/perf/sample.h"

struct latency *latency_open(const struct ledger *ledger);

/* Adds the calls that have not returned, up to the latest time seen. */
void latency_close(struct latency *latency);

void latency_advance(struct latency *latency, const struct perf_sample *sample);

/* An entry or a return. `logged` is the sample without a weight. */
void latency_add(struct latency *latency, const struct perf_sample *sample, const struct path *path,
		 struct sample logged);

/* Any other sample. Its stack may show that the thread has left its call without a return. */
void latency_observe(struct latency *latency, const struct perf_sample *sample,
		     const struct path *path);

/* A tick of the clock, or a wait that has ended, as call_parts_add() takes it. */
void latency_add_part(struct latency *latency, int64_t tid, struct path *path, struct sample part);

/* It has exited or run another program, so its call ends now. */
void latency_end_thread(struct latency *latency, int64_t tid);

#endif
