/* layout.h - where each frame that is wide enough goes. Lengths are exact weights, not pixels. */
#ifndef FLAMEGRAPH_LAYOUT_H
#define FLAMEGRAPH_LAYOUT_H

#include "common/model/view/tree.h"
#include "flamegraph/options.h"

#define LAYOUT_MARGIN 10 /* Pixels to the left and to the right of the boxes. */

struct box {
	weight_t start; /* From the root's left edge. */
	weight_t offset; /* From the parent's. */
	weight_t size;
	weight_t omitted; /* The weight of its children that are too narrow to have a box. */
	uint32_t node;
};

struct layout {
	struct box *items; /* Depth first, left to right. The caller frees them. */
	size_t count, capacity;
	uint32_t depth; /* Of the deepest box. */
	weight_t total; /* What percentages are of. */
	double scale; /* Pixels, or cells, for a weight of one. */
};

/* A tree_options.min_weight that spares every frame with a box. */
weight_t layout_min_weight(const struct view *view, const struct graph_options *options);

void layout_build(struct layout *layout, const struct tree *tree,
		  const struct graph_options *options);

/* The same for one frame and all under it, across so many cells. Each box is at least one wide. */
void layout_zoom(struct layout *layout, const struct tree *tree, uint32_t node, int cells,
		 const struct graph_options *options);

#endif
