/* header.h - takes apart the line that opens a sample in the output of `perf script`:
 *
 *	comm  pid/tid [cpu] misc date tod  time:  period  event: text
 *
 * Any column may be absent, but each is known by its shape and width. Only the comm may hold
 * nearly anything, so the one question is where it ends: where the file's columns follow it. */
#ifndef FORMATS_PERF_TEXT_HEADER_H
#define FORMATS_PERF_TEXT_HEADER_H

#include "formats/perf/sample.h"

#define COMM_MAX 15 /* The kernel's limit. Other tools print longer names. */

enum column {
	COLUMN_COMM = 1 << 0,
	COLUMN_IDS = 1 << 1,
	COLUMN_CPU = 1 << 2,
	COLUMN_MISC = 1 << 3,
	COLUMN_DATE = 1 << 4,
	COLUMN_TIME = 1 << 5,
	COLUMN_PERIOD = 1 << 6,
	COLUMN_EVENT = 1 << 7,
	COLUMNS_UNKNOWN = 1 << 8,
};

enum header_kind {
	HEADER_SURE, /* It has a time, or a number and an event. */
	HEADER_FLAT, /* Neither, but a frame. With no comm, it may as well be one of a chain. */
	HEADER_BARE, /* Any other line, which only the frames after it can show to be a header. */
	HEADER_RECORD, /* Not a sample: the text starts with PERF_RECORD_. */
};

struct header {
	struct perf_sample sample; /* But for position and has_chain. The text keeps blanks. */
	enum header_kind kind;
	unsigned columns; /* Those that all events of a file have alike. */
	int likeness; /* To what perf prints. HEADER_SIGN is what one well-formed column adds. */
};

#define HEADER_SIGN 10000

/* A line that cannot have these columns, as in files that were joined, gets its likeliest. */
struct header header_parse(struct span line, unsigned columns);

/* Reads seconds, with or without decimals. */
bool header_parse_time(struct span text, uint64_t *microseconds);

#endif
