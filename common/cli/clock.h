/* clock.h - lengths of time and readings of a clock, as users type them. All is in nanoseconds,
 * and a moment counts them from 1970. */
#ifndef COMMON_CLI_CLOCK_H
#define COMMON_CLI_CLOCK_H

#include <time.h>

#include "common/base/span.h"

#define CLOCK_SECOND UINT64_C(1000000000)
#define CLOCK_MILLISECOND UINT64_C(1000000)

/* A number and its unit, from `ns` to `d`: `50ms`, `1.5s`, `7d`. */
bool clock_parse_length(struct span text, uint64_t *length);

struct clock_reading {
	int year, month, day; /* All 0 for a time of day alone. */
	int hour, minute, second;
	uint64_t fraction;
	bool has_zone; /* Else it is local time. */
	int zone; /* Seconds east of UTC. */
};

/* `03:10`, `03:10:20.5` or `2026-12-31T03:10`, perhaps with `Z` or `+01:00`; or a date alone. */
bool clock_parse(struct span text, struct clock_reading *reading);

/* When the clock reads so: for the last time up to a moment, or for the first time after it. A date
 * overrules the moment. Both fail for a time that the change to summer time skips. */
bool clock_find_last(const struct clock_reading *reading, uint64_t until, uint64_t *moment);
bool clock_find_next(const struct clock_reading *reading, uint64_t after, uint64_t *moment);

struct clock_text {
	char text[64];
};

/* In local time: `2026-12-31 03:10:20 CET`. */
struct clock_text clock_format(uint64_t moment);

#endif
