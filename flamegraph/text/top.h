/* top.h - --top: a plain table of functions. */
#ifndef FLAMEGRAPH_TEXT_TOP_H
#define FLAMEGRAPH_TEXT_TOP_H

#include "common/io/output.h"
#include "flamegraph/text/functions.h"

enum top_column {
	TOP_SELF,
	TOP_SELF_SHARE,
	TOP_TOTAL,
	TOP_TOTAL_SHARE,
	TOP_CHANGE,
	TOP_FATE,
	TOP_COLUMNS
};

/* The columns that come before the names. */
struct top {
	const struct graph_options *options;
	weight_t whole;
	size_t widths[TOP_COLUMNS]; /* 0 for one that is left out. */
};

/* Makes room for these functions. */
struct top top_measure(struct functions functions, const struct view *view,
		       const struct graph_options *options);

/* Adds a function's columns, or with NULL their headings. */
void top_add_columns(struct buffer *out, const struct top *top, const struct function *function);

size_t top_width(const struct top *top); /* Of what that adds. */

void top_write(struct output *out, const struct view *view, const struct graph_options *options);

#endif
