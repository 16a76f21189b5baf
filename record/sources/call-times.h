/* call-times.h - says how long the calls of --mode latency took. */
#ifndef RECORD_SOURCES_CALL_TIMES_H
#define RECORD_SOURCES_CALL_TIMES_H

#include "common/tables/durations.h"
#include "record/sources/outcome.h"

/* One line with their count, median and maximum; nothing if no call returned. */
void call_times_tell(struct durations *durations, const struct record_options *options,
		     struct outcome *outcome);

#endif
