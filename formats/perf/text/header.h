/* header.h - takes apart the line that opens a sample in the output of `perf script`:
 *
 *	comm  pid/tid [cpu] misc date tod  time:  period  event: text
 *
 * Any field may be absent, and a comm may hold nearly anything. So the line is read outwards from
 * the time or the event, and the comm is whatever is left. */
#ifndef FORMATS_PERF_TEXT_HEADER_H
#define FORMATS_PERF_TEXT_HEADER_H

#include "formats/perf/sample.h"

enum header_kind {
	HEADER_SURE, /* It has a time, or a number and an event. */
	HEADER_FLAT, /* Neither, but a frame. With no comm, it may as well be one of a chain. */
	HEADER_BARE, /* Any other line, which only the frames after it can show to be a header. */
	HEADER_RECORD, /* Not a sample: the text starts with PERF_RECORD_. */
};

/* Fills in all of the sample but its position and has_chain. The text keeps its leading blanks. */
enum header_kind header_parse(struct span line, struct perf_sample *sample);

/* The same, but a number before the CPU or the time is a tid only if it has perf's padding. */
enum header_kind header_parse_by_width(struct span line, struct perf_sample *sample);

/* Reads seconds, with or without decimals. */
bool header_parse_time(struct span text, uint64_t *microseconds);

#endif
