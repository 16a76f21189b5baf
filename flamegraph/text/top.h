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
struct columns {
	const struct graph_options *options;
	weight_t whole;
	enum top_column count;
	size_t widths[TOP_COLUMNS]; /* 0 for one that is left out. */
};

/* They start as wide as their headings. With `has_fate`, a diff marks what is new or gone. */
struct columns columns_open(const struct view *view, const struct graph_options *options,
			    bool has_fate);
void columns_widen(struct columns *columns, const struct function *function);

/* Adds a function's columns, or with NULL their headings. */
void columns_add(struct buffer *out, const struct columns *columns,
		 const struct function *function);

size_t columns_width(const struct columns *columns); /* Of what that adds. */

void top_write(struct output *out, const struct view *view, const struct graph_options *options);

#endif
