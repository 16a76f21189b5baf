#include "formats/perf/text/layout.h"

#include "formats/perf/text/frame-line.h"
#include "formats/perf/text/other-lines.h"

#define HEADERS_ASKED 500
#define PROPOSALS_MAX 8
#define MISFIT_COST (3 * HEADER_SIGN / 2)

/* The lines that are headers for certain, and the columns that each would have by itself. */
struct poll {
	struct span lines[HEADERS_ASKED];
	unsigned proposals[PROPOSALS_MAX];
	size_t line_count, proposal_count;
	size_t unlike_comms; /* Lines whose likeliest comm is none of perf's. */
};

static bool is_tabbed_frame(struct span line)
{
	return span_starts(line, "\t") && frame_line_parse(line, &(struct perf_frame){ 0 });
}

static void poll_line(struct poll *poll, struct span line, bool heads_chain)
{
	struct header header = header_parse(line, COLUMNS_UNKNOWN);
	size_t known = 0;

	if (!heads_chain && (header.kind == HEADER_BARE || !header.columns))
		return;
	poll->lines[poll->line_count++] = line;
	/* perf pads a comm only where it prints no chains. */
	poll->unlike_comms += header.sample.comm.len > COMM_MAX ||
			      (heads_chain && header.sample.comm.len && line.ptr[0] == ' ');
	while (known < poll->proposal_count && poll->proposals[known] != header.columns)
		known++;
	if (known == poll->proposal_count && known < PROPOSALS_MAX)
		poll->proposals[poll->proposal_count++] = header.columns;
}

/* How well the columns explain the lines. *misfits counts those that cannot have them. */
static int64_t support_for(const struct poll *poll, unsigned columns, size_t *misfits)
{
	int64_t support = 0;

	*misfits = 0;
	for (size_t i = 0; i < poll->line_count; i++) {
		struct header header = header_parse(poll->lines[i], columns);
		bool fits = header.columns == columns;

		support += header.likeness - (fits ? 0 : MISFIT_COST);
		*misfits += !fits;
	}
	return support;
}

static void choose_columns(struct layout *layout, const struct poll *poll)
{
	int64_t best = INT64_MIN;
	size_t misfits, misfits_of_best = 0;
	bool one_fits_all = false;

	layout->columns = poll->proposal_count ? poll->proposals[0] : COLUMNS_UNKNOWN;
	for (size_t i = 0; i < poll->proposal_count && poll->proposal_count > 1; i++) {
		int64_t support = support_for(poll, poll->proposals[i], &misfits);

		one_fits_all |= misfits == 0;
		if (support > best) {
			best = support;
			misfits_of_best = misfits;
			layout->columns = poll->proposals[i];
		}
	}
	/* One misfit may be a damaged line. A time would show where any comm ends. */
	layout->doubtful = ((one_fits_all || poll->unlike_comms > 1) && misfits_of_best > 1) ||
			   (!(layout->columns & COLUMN_TIME) &&
			    2 * poll->unlike_comms > poll->line_count);
}

static void settle_columns(struct layout *layout, struct span head)
{
	struct poll poll = { .line_count = 0 };
	struct span previous = SPAN(""), earlier = SPAN("");
	struct lines lines;

	lines_init(&lines, head);
	for (struct span line; poll.line_count < HEADERS_ASKED && lines_next(&lines, &line);
	     earlier = previous, previous = line) {
		if (!previous.len || previous.ptr[0] == '\t')
			continue;

		/* A padded id may be indented as a source line is, but that follows its frame. */
		bool is_source = earlier.len && other_line_is_source(previous);
		bool heads_chain = is_tabbed_frame(line) && !is_source &&
				   !other_line_is_remark(previous);

		layout->tabbed |= heads_chain;
		poll_line(&poll, previous, heads_chain);
	}
	choose_columns(layout, &poll);
}

/* With no comm, a header may be only `  812` or a period, which would pass for an address. */
static bool is_only_numbers(struct span line, const struct header *header)
{
	const struct perf_sample *sample = &header->sample;

	return header->kind == HEADER_BARE && !span_starts(line, "\t") && !sample->comm.len &&
	       !sample->text.len && (sample->has_period || sample->tid != SAMPLE_NO_ID);
}

/* For a text whose headers, if any, have no time. */
static void settle_headers(struct layout *layout, struct span head)
{
	bool after_bare = false, after_gap = true, any_sure = false, any_frame = false;
	bool any_bare = layout->tabbed;
	struct lines lines;

	lines_init(&lines, head);
	for (struct span line; !any_bare && lines_next(&lines, &line);) {
		struct header header = header_parse(line, layout->columns);
		bool indented = line.len && is_blank(line.ptr[0]) &&
				!is_only_numbers(line, &header);

		if (header.kind == HEADER_SURE && !span_starts(line, "\t")) {
			any_sure = true;
			after_bare = after_gap = false;
		} else if (header.kind == HEADER_FLAT ||
			   (indented && frame_line_parse(line, &(struct perf_frame){ 0 }))) {
			any_bare = after_bare &&
				   (header.kind != HEADER_FLAT || !header.sample.comm.len);
			any_frame = true;
			after_bare = after_gap = false;
		} else {
			after_bare = line.len && after_gap && !other_line_is_trailer(line);
			after_gap |= !line.len || other_line_is_trailer(line);
		}
	}
	/* Where only perf's records were met, the samples are yet to come. */
	if (any_bare || (!any_sure && !any_frame && layout->columns != COLUMNS_UNKNOWN))
		layout->headers = HEADERS_BARE;
	else if (any_frame && !any_sure)
		layout->headers = HEADERS_NONE;
}

struct layout layout_of(struct span head)
{
	struct layout layout = { .headers = HEADERS_SURE };

	settle_columns(&layout, head);
	if (!(layout.columns & COLUMN_TIME))
		settle_headers(&layout, head);
	return layout;
}

bool layout_starts_sample(const struct layout *layout, struct span line,
			  const struct header *header)
{
	if (header->kind == HEADER_BARE)
		return layout->headers == HEADERS_BARE && is_only_numbers(line, header);
	if (header->kind != HEADER_FLAT)
		return true;
	if (header->sample.text.ptr > line.ptr) /* Some column stands before the frame. */
		return layout->headers != HEADERS_SURE || header->sample.event.len;
	/* Alone, a frame is a whole sample after one blank, and part of a chain after a tab. */
	return layout->headers == HEADERS_NONE && line.ptr[0] == ' ' &&
	       frame_line_has_padded_address(line);
}

size_t layout_cut(const struct layout *layout, struct span piece)
{
	size_t start = piece.len, after;

	for (struct span line; lines_previous(piece, &start, &line, &after);) {
		if (line.len == 0)
			return after;
		if (line.ptr[0] == '\t')
			continue;

		struct header header = header_parse(line, layout->columns);

		if (layout_starts_sample(layout, line, &header))
			return start;
	}
	return 0;
}
