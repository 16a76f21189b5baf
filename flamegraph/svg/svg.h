/* svg.h - writes the graph as one self-contained SVG.
 * Other programs read it by regular expression, so the ids and the spelling of a box are kept. */
#ifndef FLAMEGRAPH_SVG_SVG_H
#define FLAMEGRAPH_SVG_SVG_H

#include "common/io/output.h"
#include "common/model/view/tree.h"
#include "flamegraph/color/painter.h"
#include "flamegraph/svg/attributes.h"

void svg_write(struct output *out, const struct tree *tree, struct painter *painter,
	       const struct attributes *attributes, const struct graph_options *options);

/* An image that only says that the input held no stack. */
void svg_write_error(struct output *out, const struct graph_options *options);

#endif
