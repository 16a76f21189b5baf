/* timeline.h - one metric's samples as bytes for the viewer, whose decodesamples.js reads them.
 *
 *   number      the count of samples; if that is 0, nothing follows
 *   numbers     nanoseconds in a tick, and ticks in the recording: 0 for samples without times
 *   number      the first sample's microseconds since 1970, or 0 if its clock does not tell
 *   number      the nanoseconds in a grain, in which times and lengths are counted
 *   number      the nanoseconds that a count of one lasts, if that gives every length; else 0
 *   number      the flags below
 *   number      the count of gaps, in which nothing was recording; then each one's start and end
 *   number      the count of series, each of which holds the samples with one set of labels
 *   per series  its set, and the count of its samples, which follow in the order of time
 *   per sample  the lowest byte of its row; then the next byte of each, as far as rows go
 *   number      B, the bits of a weight that are kept after its first
 *   per sample  signed: the change in its weight's code
 *   per sample  its length, under TIMELINE_OWN_LENGTHS
 *   per sample  the time since the start of its series' sample before, or of the recording
 *
 * A weight of M * 2^E, with E as small as leaves M below 2^(B + 1), has the code E * 2^B + M. It is
 * in no particular unit: the viewer scales a row's samples to the row's weight, which is exact.
 *
 * Times and then weights are rounded as far as it takes for a sample to add 4 bytes to the page. */
#ifndef FLAMEGRAPH_HTML_TIMELINE_H
#define FLAMEGRAPH_HTML_TIMELINE_H

#include "flamegraph/html/series.h"

enum {
	TIMELINE_EXACT = 1 << 0, /* Rounding has changed the weight of no span of whole ticks. */
	TIMELINE_CHAINED =
		1 << 1, /* A time is signed, and counts from the end of the one before. */
	TIMELINE_OWN_LENGTHS = 1 << 2,
	TIMELINE_COUNTED = 1 << 3, /* A sample that lasts is a row of moments, evenly spread. */
};

/* Whether the chosen metric's samples have times, and make up all of its weight. */
bool timeline_exists(const struct view *view);

/* The metric is as rows_metric() gives it. */
void timeline_pack(struct buffer *out, const struct sample_index *samples, uint32_t metric,
		   size_t row_count, unsigned threads);

#endif
