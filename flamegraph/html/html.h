/* html.h - writes the whole tree, with the viewer that shows it, as one self-contained page. */
#ifndef FLAMEGRAPH_HTML_HTML_H
#define FLAMEGRAPH_HTML_HTML_H

#include "common/io/output.h"
#include "common/model/tree.h"
#include "flamegraph/color/painter.h"

/* The tree must be neither pruned nor reversed: the page does both for itself. */
void html_write(struct output *out, const struct tree *tree, struct painter *painter,
		const struct graph_options *options);

/* A page that only says that the input held no stack. */
void html_write_error(struct output *out, const struct graph_options *options);

#endif
