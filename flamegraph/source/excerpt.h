/* excerpt.h - chooses the lines of a file that show a function. */
#ifndef FLAMEGRAPH_SOURCE_EXCERPT_H
#define FLAMEGRAPH_SOURCE_EXCERPT_H

#include "flamegraph/source/finder.h"

struct excerpt_line {
	unsigned number;
	const struct spot *spot; /* NULL if it has no weight. */
	struct span text; /* As the file has it. */
};

/* Starts zeroed; free the items. What they point to belongs to the finder. */
struct excerpt {
	struct excerpt_line *items; /* In order, with gaps where no sample is near. */
	size_t count, capacity;
	const char *path; /* Of the file that the text is from. Without it, lines have no text. */
	const char *trouble; /* Why there is no path, or NULL. */
};

/* Takes a body with lines. Where the profile does not tell where the function starts, a sampled
 * line gets `margin` others on each side, which may be another function's. */
struct excerpt excerpt_choose(struct finder *finder, const struct body *body, unsigned margin);

/* Adds a line as it is safe to show: with blanks for tabs, no control characters, and cut short if
 * it is minified. */
void excerpt_add_text(struct buffer *out, struct span line);

#endif
