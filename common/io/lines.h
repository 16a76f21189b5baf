/* lines.h - walks the lines of a text. Every line comes without its trailing blanks and CR,
 * and without the byte order mark that it has where files were joined. */
#ifndef COMMON_IO_LINES_H
#define COMMON_IO_LINES_H

#include "common/base/scan.h"

/* Newlines are found this many bytes ahead, so the parser meets the bytes again in L1. */
#define LINES_WINDOW 4096

struct lines {
	struct span text;
	size_t number; /* Of the line last returned, counting from 1. */
	size_t start; /* Where the next line starts. */
	size_t window, scanned; /* The window's bounds in the text. */
	size_t next, count; /* Within ends[]. */
	uint32_t ends[LINES_WINDOW + SCAN_SLACK]; /* Counted from the window's start. */
};

void lines_init(struct lines *lines, struct span text);

bool lines_refill(struct lines *lines); /* For lines_next() alone. */

static inline struct span line_tidy(struct span line)
{
	span_strip_prefix(&line, "\xef\xbb\xbf");
	return span_trim_end(line);
}

/* The last line needs no newline. */
static inline bool lines_next(struct lines *lines, struct span *line)
{
	if (lines->next == lines->count && !lines_refill(lines))
		return false;

	size_t end = lines->window + lines->ends[lines->next++];

	*line = line_tidy(span_slice(lines->text, lines->start, end));
	lines->start = end + 1;
	lines->number++;
	return true;
}

/* Walks backwards over a piece that was cut from anywhere in a text. Yields the last line that
 * is surely whole and ends within the first *end bytes, and moves *end to that line's start.
 * *after, unless NULL, becomes the start of the line that follows. Start with *end = piece.len. */
bool lines_previous(struct span piece, size_t *end, struct span *line, size_t *after);

#endif
