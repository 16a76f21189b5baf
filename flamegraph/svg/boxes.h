/* boxes.h - the markup of the boxes: a title, a rectangle and a label for each. */
#ifndef FLAMEGRAPH_SVG_BOXES_H
#define FLAMEGRAPH_SVG_BOXES_H

#include "common/io/output.h"
#include "flamegraph/color/painter.h"
#include "flamegraph/layout.h"
#include "flamegraph/svg/attributes.h"

struct drawing {
	const struct graph_options *options;
	const struct tree *tree;
	const struct layout *layout;
	const struct attributes *attributes;
	struct painter *painter;
	double base; /* The y of the root's bottom edge, or in an icicle graph its top. */
};

void boxes_write(struct output *out, const struct drawing *drawing);

#endif
