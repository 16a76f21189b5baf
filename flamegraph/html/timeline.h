/* timeline.h - one metric's samples as bytes for the viewer, whose samples.js reads them.
 *
 *   number      the count of samples; if that is 0, nothing follows
 *   numbers     nanoseconds in a tick, and ticks in the recording
 *   number      the nanoseconds that a count of one lasts, or 0 if samples are moments
 *   number      1 if no weight was rounded
 *   lines       the threads
 *   per thread  the count of its samples, which follow thread by thread, in the order of time
 *   per sample  ticks since its thread's sample before, or since the recording's first
 *   per sample  the lowest byte of its row; then the next byte of each, as far as rows go
 *   number      B, the bits of a weight that are kept after its first
 *   per sample  signed: the change in its weight's code
 *
 * A weight of M * 2^E, with E as small as leaves M below 2^(B + 1), has the code E * 2^B + M. It is
 * in no particular unit: the viewer scales a row's samples to the row's weight, which is exact.
 *
 * Times and then weights are rounded as far as it takes for a sample to add 4 bytes to the page. */
#ifndef FLAMEGRAPH_HTML_TIMELINE_H
#define FLAMEGRAPH_HTML_TIMELINE_H

#include "flamegraph/html/rows.h"

/* Whether the metric's samples have times, and make up all of its weight. It is as rows_metric()
 * gives it. The samples must be sorted. */
bool timeline_exists(const struct view *view, uint32_t metric);

void timeline_pack(struct buffer *out, const struct view *view, uint32_t metric,
		   const struct rows *rows);

#endif
