/* advice.h - tells the user what is wrong with a recording, and how to make a better one. */
#ifndef FORMATS_PERF_ADVICE_H
#define FORMATS_PERF_ADVICE_H

#include "formats/shared/reading.h"

enum finding {
	FOUND_SAMPLES,
	FOUND_CHAINS, /* Samples that were recorded with one. */
	FOUND_NO_TIME,
	FOUND_OUT_OF_RANGE,
	FOUND_NO_FIELD, /* Samples that --weight could not weigh. */
	FOUND_LOSSES, /* Reports of lost events. */
	FOUND_LOST_EVENTS,
	FOUND_TRACE_ERRORS,
	FOUND_SWITCHES, /* Anything that tells when a thread left or came back. */
	FOUND_NO_RETURN, /* A thread left the CPU twice without coming back in between. */
	FOUND_ON_CPU,
	FOUND_NO_PERIOD, /* Clock samples that --hot-cold could not weigh. */
	FOUND_HEAP_EVENTS, /* Samples that --leaks has a use for. */
	FOUND_NO_ADDRESS, /* Allocations that --leaks could not follow. */
	FOUND_SLOW_TIME, /* Microseconds in the calls that --slower-than keeps. */
	FOUND_UNSAMPLED_TIME, /* Of those, the ones on CPU in calls that the clock missed. */
	FINDINGS
};

struct findings {
	uint64_t counts[FINDINGS];
	struct time_extent extent; /* Only under --time. */
	struct peak {
		uint64_t bytes, microseconds; /* The second counts from the start. */
	} peak;
};

void findings_add(struct findings *sum, const struct findings *more);

/* Fails if the recording cannot answer what the options ask. */
bool advice_check(const struct findings *findings, const struct perf_options *options,
		  struct error *error);

void advice_give(const struct findings *findings, const struct perf_options *options,
		 const struct load *load);

#endif
