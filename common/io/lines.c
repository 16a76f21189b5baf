#include "common/io/lines.h"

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
