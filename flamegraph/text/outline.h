/* outline.h - --tree: the frames that a graph would show, as indented lines, the heaviest first.
 * With --top, only the heaviest of them, and a chain of single calls takes one line. */
#ifndef FLAMEGRAPH_TEXT_OUTLINE_H
#define FLAMEGRAPH_TEXT_OUTLINE_H

#include "common/io/output.h"
#include "common/model/view/tree.h"
#include "flamegraph/options.h"

void outline_write(struct output *out, const struct tree *tree,
		   const struct graph_options *options);

#endif
