/* time-range.h - the part of a recording that --time keeps. Times are in nanoseconds. */
#ifndef COMMON_MODEL_SHAPING_TIME_RANGE_H
#define COMMON_MODEL_SHAPING_TIME_RANGE_H

#include "common/cli/cli.h"
#include "common/cli/clock.h"
#include "common/model/report.h"
#include "common/model/view/view.h"

enum time_base { TIME_OWN, TIME_AFTER_FIRST, TIME_BEFORE_LAST, TIME_BY_CLOCK };

/* Only an end on the input's own clock is included. So +0,+1 and +1,+2 share nothing, as spans in
 * the page do not. */
struct time_range {
	uint64_t start, end; /* From their bases. */
	enum time_base start_base, end_base;
	struct clock_reading start_reading, end_reading; /* For TIME_BY_CLOCK. */
	bool given, leaves_end_out;
};

cli_parser time_range_parse;

#define TIME_OPTION(range)                                       \
	CLI_CUSTOM("time", "START,END", time_range_parse, range, \
		   "keep a span: 03:10,03:15 or -10m, or +2,+3 (seconds in)")

static inline bool time_range_has(const struct time_range *range, enum time_base base)
{
	return range->start_base == base || range->end_base == base;
}

static inline bool time_range_is_relative(const struct time_range *range)
{
	return range->start_base != TIME_OWN || range->end_base != TIME_OWN;
}

/* Whether its place depends on where the input ends. */
static inline bool time_range_needs_last(const struct time_range *range)
{
	return time_range_has(range, TIME_BEFORE_LAST) || time_range_has(range, TIME_BY_CLOCK);
}

/* Puts the ends that count from the first sample on the input's clock. */
void time_range_anchor(struct time_range *range, uint64_t first);

/* For one that is not relative. */
static inline bool time_range_holds(const struct time_range *range, uint64_t time)
{
	return !range->given || (time >= range->start &&
				 (range->leaves_end_out ? time < range->end : time <= range->end));
}

/* When the samples that were met begin and end. A zeroed one has met none. */
struct time_extent {
	uint64_t first, last;
	bool known;
};

static inline void time_extent_add(struct time_extent *extent, uint64_t time)
{
	if (!extent->known || time < extent->first)
		extent->first = time;
	if (time > extent->last)
		extent->last = time;
	extent->known = true;
}

/* Puts both ends on the input's clock, and says where a wall clock has them. A time of day is the
 * latest that the extent reaches. Fails for one if the extent is on no wall clock. */
bool time_range_settle(struct time_range *range, struct time_extent extent, struct report *report,
		       struct error *error);

/* Says how many samples were left out and, if nothing is left, where the samples are. */
void time_range_report(struct report *report, uint64_t left_out, uint64_t all, bool is_empty,
		       struct time_extent extent);

/* The samples that share a clock: those of one format, in one run, on one side. */
struct time_source {
	unsigned source, run; /* As in their metrics. */
	bool is_before;
};

/* When those samples begin and end, of whatever metric. A wall clock is shared by all formats. */
struct time_extent time_extent_of(struct time_source source, const struct view *view);

/* Keeps what they have within the range: one that lasts is cut at its ends. Fails if they have no
 * times. */
bool time_range_apply(struct time_range range, struct time_source source, struct time_extent extent,
		      struct view *view, struct report *report, struct error *error);

#endif
