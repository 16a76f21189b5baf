/* sampler.h - records a plan's events by perf_event_open(), and folds them while they come.
 *
 *	the kernel > a ring for each CPU > drain > queue > the reader of perf.data > the profile
 *
 * The drain and the reader each have a thread. What the reader is given is a perf.data in the pipe
 * layout, so a capture is just a copy of it. */
#ifndef RECORD_SOURCES_BUILTIN_SAMPLER_H
#define RECORD_SOURCES_BUILTIN_SAMPLER_H

#include "record/sources/outcome.h"
#include "record/sources/plan.h"

/* Returns NULL after a failure. The samples will go to view->profile, which must be left alone
 * until the sampler is closed, and to the file `capture` unless that is -1. */
struct sampler *sampler_open(const struct plan *plan, struct view *view, int capture,
			     struct error *error);

/* Starts its threads, and returns the time from which samples count. For a command they begin with
 * its exec. */
uint64_t sampler_begin(struct sampler *sampler);

/* Call it now and then in a recording that has no end. It tells, once, if samples are missing. */
void sampler_review(struct sampler *sampler);

void sampler_end(struct sampler *sampler, uint64_t time);

/* Waits for the last samples, and fills in outcome->sampled. */
bool sampler_close(struct sampler *sampler, struct outcome *outcome, struct error *error);

#endif
