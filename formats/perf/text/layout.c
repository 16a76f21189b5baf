#include "formats/perf/text/layout.h"

#include "formats/perf/text/frame-line.h"
#include "formats/perf/text/other-lines.h"

/* With no comm, a header may be only `  812` or a period, which would pass for an address. */
static bool is_only_numbers(struct span line, enum header_kind kind,
			    const struct perf_sample *sample)
{
	return kind == HEADER_BARE && !span_starts(line, "\t") && sample->comm.len == 0 &&
	       (sample->has_period || sample->tid != SAMPLE_NO_ID);
}

enum layout layout_of(struct span head)
{
	enum layout layout = LAYOUT_USUAL;
	bool after_bare = false, after_gap = true, any_sure = false;
	struct lines lines;

	lines_init(&lines, head);
	for (struct span line; lines_next(&lines, &line);) {
		struct perf_sample sample;
		struct perf_frame frame;
		enum header_kind kind = header_parse(line, &sample);
		bool indented = line.len && is_blank(line.ptr[0]) &&
				!is_only_numbers(line, kind, &sample);

		if (kind == HEADER_SURE && !span_starts(line, "\t")) {
			if (sample.has_time)
				return LAYOUT_USUAL;
			/* Its tid may be only the end of a comm, as in `job 12345`. */
			any_sure = true;
			after_bare = after_gap = false;
		} else if (kind == HEADER_FLAT || (indented && frame_line_parse(line, &frame))) {
			if (after_bare && (kind != HEADER_FLAT || !sample.comm.len))
				layout = LAYOUT_BARE;
			else if (layout != LAYOUT_BARE)
				layout = LAYOUT_HEADLESS;
			after_bare = after_gap = false;
		} else {
			after_bare = line.len && after_gap && !other_line_is_trailer(line);
			after_gap |= !line.len || other_line_is_trailer(line);
		}
	}
	return any_sure && layout != LAYOUT_BARE ? LAYOUT_USUAL : layout;
}

bool layout_lacks_ids(struct span head)
{
	bool any_without = false;
	struct lines lines;

	lines_init(&lines, head);
	for (struct span line; lines_next(&lines, &line);) {
		struct perf_sample sample;

		if (span_starts(line, "\t") || header_parse_by_width(line, &sample) != HEADER_SURE)
			continue;
		if (sample.tid != SAMPLE_NO_ID)
			return false;
		header_parse(line, &sample);
		any_without |= sample.tid == SAMPLE_NO_ID && sample.comm.len;
	}
	return any_without;
}

bool layout_starts_sample(enum layout layout, struct span line, enum header_kind kind,
			  const struct perf_sample *sample)
{
	if (kind == HEADER_BARE)
		return layout == LAYOUT_BARE && is_only_numbers(line, kind, sample);
	if (kind != HEADER_FLAT)
		return true;
	if (sample->text.ptr > line.ptr) /* Some column stands before the frame. */
		return layout != LAYOUT_USUAL || sample->event.len;
	/* Alone, a frame is a whole sample after one blank, and part of a chain after a tab. */
	return layout == LAYOUT_HEADLESS && line.ptr[0] == ' ' &&
	       frame_line_has_padded_address(line);
}

size_t layout_cut(enum layout layout, struct span piece)
{
	size_t start = piece.len, after;

	for (struct span line; lines_previous(piece, &start, &line, &after);) {
		struct perf_sample sample;

		if (line.len == 0)
			return after;
		/* Colour codes are removed only later, and may hide the indent of a frame. */
		if (line.ptr[0] != '\t' && !span_has(line, '\x1b') &&
		    layout_starts_sample(layout, line, header_parse(line, &sample), &sample))
			return start;
	}
	return 0;
}
