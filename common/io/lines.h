/* lines.h - walks the lines of a text. Every line comes without its trailing blanks and CR,
 * and without the byte order mark that it has where files were joined. */
#ifndef COMMON_IO_LINES_H
#define COMMON_IO_LINES_H

#include "common/base/span.h"

struct lines {
	struct span text;
	size_t number; /* Of the line last returned, counting from 1. */
	size_t latest; /* Where that line starts. */
	size_t start; /* Where the next line starts. */
};

static inline void lines_init(struct lines *lines, struct span text)
{
	*lines = (struct lines){ .text = text };
}

static inline struct span line_tidy(struct span line)
{
	span_strip_prefix(&line, "\xef\xbb\xbf");
	return span_trim_end(line);
}

/* The line last returned or passed. */
static inline struct span lines_latest(const struct lines *lines)
{
	return line_tidy(span_slice(lines->text, lines->latest, lines->start - 1));
}

/* Passes over `count` lines, of which the last lies between these offsets, with its newline. */
static inline void lines_pass(struct lines *lines, size_t count, size_t start, size_t end)
{
	lines->number += count;
	lines->latest = start;
	lines->start = end;
}

/* The last line needs no newline. */
static inline bool lines_next(struct lines *lines, struct span *line)
{
	size_t start = lines->start;

	if (start >= lines->text.len)
		return false;
	lines_pass(lines, 1, start, start + span_find(span_from(lines->text, start), '\n') + 1);
	*line = lines_latest(lines);
	return true;
}

/* Walks backwards over a piece that was cut from anywhere in a text. Yields the last line that
 * is surely whole and ends within the first *end bytes, and moves *end to that line's start.
 * *after, unless NULL, becomes the start of the line that follows. Start with *end = piece.len. */
bool lines_previous(struct span piece, size_t *end, struct span *line, size_t *after);

#endif
