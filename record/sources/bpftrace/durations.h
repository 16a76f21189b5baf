/* durations.h - how long the calls of --mode latency took, as our bpftrace script prints it. */
#ifndef RECORD_SOURCES_BPFTRACE_DURATIONS_H
#define RECORD_SOURCES_BPFTRACE_DURATIONS_H

#include "record/request/request.h"

/* Adds a sentence with their count, median and maximum; nothing if no call returned. */
void durations_describe(struct span printed, const struct record_options *options,
			struct buffer *out);

#endif
