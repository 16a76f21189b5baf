#include "common/io/lines.h"

void lines_init(struct lines *lines, struct span text)
{
	lines->text = text;
	lines->number = lines->start = 0;
	lines->window = lines->scanned = 0;
	lines->next = lines->count = 0;
}

bool lines_refill(struct lines *lines)
{
	lines->next = lines->count = 0;
	while (lines->scanned < lines->text.len) {
		struct span window = span_from(lines->text, lines->scanned);

		if (window.len > LINES_WINDOW)
			window.len = LINES_WINDOW;
		lines->window = lines->scanned;
		lines->scanned += window.len;
		lines->count = scan_offsets(window, '\n', lines->ends);
		if (lines->count)
			return true;
	}
	if (lines->start >= lines->text.len)
		return false;
	lines->ends[lines->count++] = (uint32_t)(lines->text.len - lines->window);
	return true;
}

bool lines_previous(struct span piece, size_t *end, struct span *line, size_t *after)
{
	size_t closing = span_find_last(span_before(piece, *end), '\n');

	if (closing == *end)
		return false;

	size_t opening = span_find_last(span_before(piece, closing), '\n');

	if (opening == closing)
		return false;
	*end = opening + 1;
	*line = line_tidy(span_slice(piece, *end, closing));
	if (after)
		*after = closing + 1;
	return true;
}
