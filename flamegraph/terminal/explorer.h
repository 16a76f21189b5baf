/* explorer.h - all that the terminal shows, and what each key does to it. */
#ifndef FLAMEGRAPH_TERMINAL_EXPLORER_H
#define FLAMEGRAPH_TERMINAL_EXPLORER_H

#include "flamegraph/source/annotator.h"
#include "flamegraph/terminal/graph.h"
#include "flamegraph/terminal/search.h"
#include "flamegraph/text/top.h"

/* The table of functions. */
struct listing {
	struct functions all, shown; /* A search narrows them. */
	struct columns columns;
	size_t selected, first; /* Among those shown. */
	int rows;
};

/* The source of one function. It is shown while the sheet has rows. */
struct source_pane {
	struct annotator *annotator;
	struct sheet sheet;
	int first_row, first_column; /* Scrolling sideways leaves the weights in place. */
};

/* It points into itself, so it must not move. */
struct explorer {
	struct graph_options options; /* Keys change some of them. */
	const struct view *view;
	struct callers callers;
	struct graph graphs[2]; /* The second is reversed. */
	struct listing listing;
	struct source_pane source;
	struct search search;
	bool shows_table, shows_help, is_typing;
	struct buffer typed;
	struct error notice; /* Shown until the next key. */
};

/* Takes a whole tree that is not reversed, whatever the options say. */
void explorer_open(struct explorer *explorer, const struct tree *tree,
		   const struct graph_options *options);
void explorer_release(struct explorer *explorer);

/* Gives the room that a graph or the table's rows have. Call it before each drawing. */
void explorer_fit(struct explorer *explorer, int rows, int columns);

/* As if the user had typed it. An empty text ends the search. */
void explorer_search(struct explorer *explorer, struct span text);

/* Takes a key of screen.h, and returns whether to go on. */
bool explorer_press(struct explorer *explorer, uint32_t key);

static inline struct graph *explorer_graph(struct explorer *explorer)
{
	return &explorer->graphs[explorer->options.reverse];
}

#endif
