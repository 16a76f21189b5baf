/* stray-lines.h - the lines that land among a tracer's data and are no part of it: its own messages
 * and banners, ours, and what a terminal adds. */
#ifndef FORMATS_SHARED_STRAY_LINES_H
#define FORMATS_SHARED_STRAY_LINES_H

#include "common/base/span.h"

/* Takes a line with its indent, since that tells a sentence from a frame. */
bool stray_line_is(struct span line);

/* Whether it is the notice with which DTrace or a tool of bcc starts its output. */
bool stray_is_banner(struct span line);

/* Whether it is surely a folded stack, such as `main;work 7`, though it stands in other text. */
bool stray_is_folded_stack(struct span line);

/* Whether the first word has only letters, and the first of them is not in lower case. */
bool stray_starts_as_sentence(struct span line);

/* A terminal echoes Ctrl-C just before the tracer starts to print. */
static inline struct span stray_without_interrupts(struct span line)
{
	while (span_strip_prefix(&line, "^C"))
		;
	return line;
}

#endif
