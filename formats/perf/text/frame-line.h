/* frame-line.h - takes apart `   11a5 work+0xc (/opt/app)`, where only the address is certain. */
#ifndef FORMATS_PERF_TEXT_FRAME_LINE_H
#define FORMATS_PERF_TEXT_FRAME_LINE_H

#include "formats/perf/sample.h"

/* perf right-aligns an address in 16 columns, after one tab or blank. */
#define ADDRESS_COLUMNS 17

/* Fails unless the first word is hex. */
bool frame_line_parse(struct span line, struct perf_frame *frame);

/* Whether the first word is an address that is padded as perf pads them. */
bool frame_line_starts(struct span text);

/* Where the first such address starts, with its padding; or text.len. */
size_t frame_line_find(struct span text);

/* The frame that follows the event of a sample with no call chain. A tracepoint's text may hold
 * anything, so more is asked of a frame there. */
bool frame_line_parse_tail(struct span tail, bool tracepoint, struct perf_frame *frame);

/* Whether a line has a padded address and then a blank, so that the rest can be looked up alone.
 * Every line is asked, so this tests all 16 columns at once. */
static inline bool frame_line_has_padded_address(struct span line)
{
	typedef unsigned char columns __attribute__((vector_size(16)));
	static const columns only_the_last = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff };
	columns here, next;

	if (line.len <= ADDRESS_COLUMNS)
		return false;
	memcpy(&here, line.ptr + 1, sizeof(here));
	memcpy(&next, line.ptr + 2, sizeof(next));

	columns hex = (columns)(here - '0' < 10) | (columns)((here | 0x20) - 'a' < 6);
	columns ends_word = hex & (columns)(next == ' ');
	columns wrong = (ends_word ^ only_the_last) | ~(hex | (columns)(here == ' '));
	uint64_t halves[2];

	memcpy(halves, &wrong, sizeof(halves));
	return (halves[0] | halves[1]) == 0;
}

#endif
