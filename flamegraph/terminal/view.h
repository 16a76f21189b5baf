/* view.h - all that the terminal shows, and what each key does to it. */
#ifndef FLAMEGRAPH_TERMINAL_VIEW_H
#define FLAMEGRAPH_TERMINAL_VIEW_H

#include "flamegraph/terminal/graph.h"
#include "flamegraph/terminal/search.h"
#include "flamegraph/text/top.h"

/* The table of functions. */
struct listing {
	struct functions all, shown; /* A search narrows them. */
	struct top columns;
	size_t selected, first; /* Among those shown. */
	int rows;
};

/* It points into itself, so it must not move. */
struct view {
	struct graph_options options; /* Keys change some of them. */
	const struct profile *profile;
	struct callers callers;
	struct graph graphs[2]; /* The second is reversed. */
	struct listing listing;
	struct search search;
	bool shows_table, shows_help, is_typing;
	struct buffer typed;
	struct error notice; /* Shown until the next key. */
};

/* Takes a whole tree that is not reversed, whatever the options say. */
void view_open(struct view *view, const struct tree *tree, const struct graph_options *options);
void view_release(struct view *view);

/* Gives the room that a graph or the table's rows have. Call it before each drawing. */
void view_fit(struct view *view, int rows, int columns);

/* Takes a key of screen.h, and returns whether to go on. */
bool view_press(struct view *view, uint32_t key);

static inline const struct graph *view_graph(const struct view *view)
{
	return &view->graphs[view->options.reverse];
}

#endif
