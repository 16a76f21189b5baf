#include "flamegraph/terminal/graph.h"

#include <math.h>
#include <sys/param.h>

#include "flamegraph/layout.h"
#include "flamegraph/number.h"

#define READABLE_PARTS 8 /* A frame is readable with this part of the width. */
#define ROWS_AHEAD 4 /* Kept in sight on both sides of the selection. */

static void add_tile(struct graph *graph, uint32_t node, int left, int right)
{
	/* Among callers, a frame's own weight is only that of the stacks that have run out. */
	double change = number_frame_change(graph->tree, node,
					    graph->options->diff_total || graph->callers);
	uint32_t depth = graph->tree->nodes[node].depth;

	LIST_ADD(graph->tiles, (struct tile){ node, depth, left, right, right, change });
	graph->deepest = MAX(graph->deepest, depth);
	graph->largest_change = fmax(graph->largest_change, fabs(change));
}

static const struct tile *tile_of(const struct graph *graph, uint32_t node)
{
	for (size_t i = 0; i < graph->tiles.count; i++)
		if (graph->tiles.items[i].node == node)
			return &graph->tiles.items[i];
	return NULL;
}

static int column_of(const struct layout *layout, weight_t place)
{
	return (int)lround(weight_to_double(place) * layout->scale);
}

static void lay_out(struct graph *graph)
{
	struct layout layout;

	if (graph->callers)
		callers_grow(graph->callers, graph->zoom, (unsigned)graph->columns);

	const struct node *nodes = graph->tree->nodes;

	graph->tiles.count = graph->deepest = 0;
	graph->largest_change = 0;
	for (uint32_t id = graph->zoom; id != TREE_ROOT;)
		add_tile(graph, id = nodes[id].parent, 0, graph->columns);
	add_tile(graph, graph->zoom, 0, graph->columns);
	layout_zoom(&layout, graph->tree, graph->zoom, graph->columns, graph->options);
	graph->whole = layout.total;
	for (size_t i = 0; i < layout.count; i++) {
		const struct box *box = &layout.items[i];
		int left = column_of(&layout, box->start);
		int right = column_of(&layout, box->start + box->size);
		weight_t indent = nodes[nodes[box->node].first_child].indent;

		if (i > 0)
			add_tile(graph, box->node, left, right);
		if (box->omitted)
			graph->tiles.items[graph->tiles.count - 1].crowd =
				column_of(&layout, box->start + indent);
	}
	free(layout.items);
}

void graph_zoom(struct graph *graph, uint32_t node)
{
	graph->zoom = node;
	lay_out(graph);
	while (!tile_of(graph, graph->selected))
		graph->selected = graph->tree->nodes[graph->selected].parent;
}

void graph_fit(struct graph *graph, int rows, int columns)
{
	graph->rows = MAX(rows, 1);
	if (columns != graph->columns || !graph->tiles.count) {
		graph->columns = MAX(columns, 1);
		graph_zoom(graph, graph->zoom);
	}

	int64_t depth = graph->tree->nodes[graph->selected].depth, first = graph->first_depth;
	int64_t ahead = graph->rows > 2 * ROWS_AHEAD ? ROWS_AHEAD : 0;

	first = MIN(MAX(first, depth + ahead + 1 - graph->rows), depth - ahead);
	graph->first_depth = (uint32_t)MAX(0,
					   MIN(first, (int64_t)graph->deepest + 1 - graph->rows));
}

static weight_t size_of(const struct graph *graph, uint32_t id)
{
	const struct node *node = &graph->tree->nodes[id];

	return node->after ? node->after : node->before;
}

void graph_look_ahead(struct graph *graph)
{
	graph->first_depth = graph->tree->nodes[graph->selected].depth;
}

void graph_reveal(struct graph *graph, uint32_t node)
{
	const struct node *nodes = graph->tree->nodes;
	uint32_t zoom = node;

	while (zoom != TREE_ROOT &&
	       size_of(graph, nodes[zoom].parent) / READABLE_PARTS <= size_of(graph, node))
		zoom = nodes[zoom].parent;
	graph->selected = node;
	graph_zoom(graph, zoom);
	if (graph->selected != node)
		graph_zoom(graph, graph->selected = node);
	graph_look_ahead(graph);
}

void graph_step_aside(struct graph *graph, int direction)
{
	const struct tile *from = tile_of(graph, graph->selected);

	for (ptrdiff_t i = from - graph->tiles.items + direction;
	     i >= 0 && i < (ptrdiff_t)graph->tiles.count; i += direction) {
		if (graph->tiles.items[i].depth == from->depth) {
			graph->selected = graph->tiles.items[i].node;
			return;
		}
	}
}

static uint32_t heaviest_child(const struct graph *graph, uint32_t parent)
{
	const struct node *nodes = graph->tree->nodes;
	uint32_t best = nodes[parent].first_child;

	for (uint32_t id = best; id != TREE_NONE; id = nodes[id].next_sibling)
		if (nodes[id].after > nodes[best].after)
			best = id;
	return best;
}

/* Zooms in only for the first step, so that a long stride ends where the picture does. */
static void climb_up(struct graph *graph, int rows)
{
	for (int step = 0; step < rows; step++) {
		uint32_t child = heaviest_child(graph, graph->selected);

		if (child != TREE_NONE && step == 0 && !tile_of(graph, child))
			graph_reveal(graph, child);
		if (child == TREE_NONE || child == graph->selected || !tile_of(graph, child))
			return;
		graph->selected = child;
	}
}

void graph_climb(struct graph *graph, int rows)
{
	const struct node *nodes = graph->tree->nodes;

	for (; rows < 0; rows++)
		graph->selected = nodes[graph->selected].parent;
	if (nodes[graph->selected].depth < nodes[graph->zoom].depth)
		graph_zoom(graph, graph->selected);
	climb_up(graph, rows);
}
