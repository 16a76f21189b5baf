#include "flamegraph/layout.h"

#include <sys/param.h>

#include "flamegraph/number.h"

struct placer {
	const struct tree *tree;
	bool sort_by_width;
	weight_t *ghosts; /* By frame, or NULL: the width of the vanished frames in its subtree. */
	double min_size;
	LIST_OF(struct box) pending; /* A stack of those whose children are still to be placed. */
};

static double scale_for(weight_t whole, const struct graph_options *options)
{
	return (options->width - 2 * LAYOUT_MARGIN) / weight_to_double(whole);
}

static double min_size_for(weight_t whole, const struct graph_options *options)
{
	if (options->min_width_is_percent)
		return weight_to_double(whole) * options->min_width / 100;
	return options->min_width / scale_for(whole, options);
}

weight_t layout_min_weight(const struct view *view, const struct graph_options *options)
{
	weight_t whole = MAX(view->total, options->total);

	/* The change in any frame, however narrow, may set the scale of the colours. */
	if (view->differential)
		return 0;

	/* A little less, so that rounding cannot make the tree stricter than the layout. */
	double least = min_size_for(whole, options) * (double)WEIGHT_ONE * 0.999;

	return least < (double)whole ? (weight_t)least : whole;
}

static weight_t *measure_ghosts(const struct tree *tree)
{
	weight_t *ghosts = alloc_zeroed(tree->count, sizeof(*ghosts));

	for (uint32_t id = tree->count - 1; id != TREE_ROOT; id--) {
		const struct node *node = &tree->nodes[id];

		if (node->after == 0)
			ghosts[id] = node->before;
		ghosts[node->parent] += ghosts[id];
	}
	return ghosts;
}

static weight_t size_of(const struct placer *placer, uint32_t node)
{
	return placer->tree->nodes[node].after + (placer->ghosts ? placer->ghosts[node] : 0);
}

static int widest_first(const void *left, const void *right)
{
	const struct box *a = left, *b = right;

	return a->size != b->size ? ORDER(b->size, a->size) : ORDER(a->node, b->node);
}

static void pack_by_width(struct box *boxes, size_t count)
{
	weight_t offset = 0;

	qsort(boxes, count, sizeof(*boxes), widest_first);
	for (size_t i = 0; i < count; i++) {
		boxes[i].offset = offset;
		offset += boxes[i].size;
	}
}

static void reverse(struct box *boxes, size_t count)
{
	for (size_t i = 0; i < count / 2; i++) {
		struct box kept = boxes[i];

		boxes[i] = boxes[count - 1 - i];
		boxes[count - 1 - i] = kept;
	}
}

/* Leaves the leftmost on top of the stack. */
static void push_children(struct placer *placer, struct box *parent)
{
	const struct node *nodes = placer->tree->nodes;
	size_t first = placer->pending.count;
	weight_t used = 0;

	for (uint32_t id = nodes[parent->node].first_child; id != TREE_NONE;
	     id = nodes[id].next_sibling) {
		weight_t size = size_of(placer, id), offset = nodes[id].indent + used;

		if (weight_to_double(size) >= placer->min_size)
			LIST_ADD(placer->pending,
				 (struct box){ .node = id, .offset = offset, .size = size });
		else
			parent->omitted += nodes[id].after;
		used += size;
	}
	if (placer->sort_by_width)
		pack_by_width(placer->pending.items + first, placer->pending.count - first);
	for (size_t i = first; i < placer->pending.count; i++)
		placer->pending.items[i].start = parent->start + placer->pending.items[i].offset;
	reverse(placer->pending.items + first, placer->pending.count - first);
}

static struct placer placer_for(const struct tree *tree, const struct graph_options *options)
{
	return (struct placer){
		.tree = tree,
		.sort_by_width = options->sort_by_width,
		.ghosts = options->diff_total ? measure_ghosts(tree) : NULL,
	};
}

/* The root stands for all of --total. */
static weight_t full_width(const struct placer *placer, uint32_t node,
			   const struct graph_options *options)
{
	weight_t after = placer->tree->nodes[node].after;

	return size_of(placer, node) + (node == TREE_ROOT ? MAX(after, options->total) - after : 0);
}

/* Also frees what the placer holds. */
static void place_all(struct layout *layout, struct placer *placer, struct box first,
		      const struct graph_options *options)
{
	const struct node *nodes = placer->tree->nodes;

	layout->total = number_whole(nodes[TREE_ROOT].before, nodes[TREE_ROOT].after, options);
	if (weight_to_double(size_of(placer, first.node)) >= placer->min_size)
		LIST_ADD(placer->pending, first);
	while (placer->pending.count) {
		struct box box = placer->pending.items[--placer->pending.count];

		push_children(placer, &box);
		LIST_ADD(*layout, box);
		layout->depth = MAX(layout->depth, nodes[box.node].depth);
	}
	free(placer->pending.items);
	free(placer->ghosts);
}

void layout_build(struct layout *layout, const struct tree *tree,
		  const struct graph_options *options)
{
	struct placer placer = placer_for(tree, options);
	weight_t whole = full_width(&placer, TREE_ROOT, options);

	*layout = (struct layout){ .scale = scale_for(whole, options) };
	placer.min_size = min_size_for(whole, options);
	place_all(layout, &placer, (struct box){ .node = TREE_ROOT, .size = whole }, options);
}

void layout_zoom(struct layout *layout, const struct tree *tree, uint32_t node, int cells,
		 const struct graph_options *options)
{
	struct placer placer = placer_for(tree, options);
	weight_t whole = full_width(&placer, node, options);

	whole = MAX(whole, 1);
	*layout = (struct layout){ .scale = cells / weight_to_double(whole) };
	placer.min_size = weight_to_double(whole) / cells;
	place_all(layout, &placer, (struct box){ .node = node, .size = whole }, options);
}
