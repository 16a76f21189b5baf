/* latency.h - pairs a function's entries with its returns, and weighs the stack of each call by the
 * microseconds that it took. Samples must arrive in order of time. An entry has the stack pointer
 * in the field `entered`, and a return in `returned`. */
#ifndef FORMATS_PERF_LATENCY_H
#define FORMATS_PERF_LATENCY_H

#include "common/model/tally.h"
#include "formats/perf/options.h"
#include "formats/perf/sample.h"

struct latency *latency_open(const struct perf_options *options, struct tally *tally,
			     uint32_t metric);

/* Adds the calls that have not returned, up to the latest time seen. */
void latency_close(struct latency *latency);

void latency_advance(struct latency *latency, const struct perf_sample *sample);

/* `path` has its root first, and is within LIMIT_DEPTH. `logged` is the sample without a weight. */
void latency_add(struct latency *latency, const struct perf_sample *sample, const struct path *path,
		 struct sample logged);

#endif
