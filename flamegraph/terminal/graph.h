/* graph.h - a flame graph in cells, and the user's place in it. The selected frame always has a
 * tile. */
#ifndef FLAMEGRAPH_TERMINAL_GRAPH_H
#define FLAMEGRAPH_TERMINAL_GRAPH_H

#include "flamegraph/options.h"
#include "flamegraph/terminal/callers.h"

struct tile {
	uint32_t node, depth;
	int left, right;
	int crowd; /* Where its children start if some are too narrow for a tile; else `right`. */
	double change; /* What its colour shows in a differential graph. */
};

/* Set the first three, zero the rest, and call graph_fit(). In the end, free the tiles. */
struct graph {
	const struct tree *tree;
	struct callers *callers; /* The owner of the tree, if that is reversed; else NULL. */
	const struct graph_options *options;

	uint32_t zoom, selected;
	int rows, columns;
	uint32_t first_depth; /* Of the rows in sight. */
	LIST_OF(struct tile) tiles; /* The zoom's callers, then it and all that it calls. */
	uint32_t deepest;
	double largest_change;
	weight_t whole; /* What percentages are of. */
};

/* Lays it out anew for another width, and scrolls to the selection. */
void graph_fit(struct graph *graph, int rows, int columns);

/* Lays it out with this frame at full width. Call it again after the options have changed. */
void graph_zoom(struct graph *graph, uint32_t node);

/* Has the next graph_fit() give most rows to what the selection calls. */
void graph_look_ahead(struct graph *graph);

/* Selects any frame, and zooms as far as it takes to read its name. */
void graph_reveal(struct graph *graph, uint32_t node);

/* To the next tile of the row on the left (-1) or on the right (1). */
void graph_step_aside(struct graph *graph, int direction);

/* So many rows from the root, through the widest children; or if negative, towards it. */
void graph_climb(struct graph *graph, int rows);

#endif
