/* explore.h - --terminal: an interactive flame graph on the user's terminal. */
#ifndef FLAMEGRAPH_TERMINAL_EXPLORE_H
#define FLAMEGRAPH_TERMINAL_EXPLORE_H

#include "common/model/view/tree.h"
#include "flamegraph/color/painter.h"
#include "flamegraph/source/annotator.h"

/* Returns when the user quits. Takes a whole, unreversed tree, whatever the options say. */
bool explore_tree(const struct tree *tree, struct painter *painter, struct annotator *annotator,
		  const struct graph_options *options, struct error *error);

#endif
