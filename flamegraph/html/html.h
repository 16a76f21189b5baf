/* html.h - writes a whole profile, with the viewer that shows it, as one self-contained page. */
#ifndef FLAMEGRAPH_HTML_HTML_H
#define FLAMEGRAPH_HTML_HTML_H

#include "common/io/output.h"
#include "common/model/view/view.h"
#include "flamegraph/options.h"

#define HTML_WANTS (WANTS_SAMPLES | WANTS_PLACES | WANTS_ALL_METRICS)

/* Takes a sealed profile, and closes the output. The page prunes and reverses for itself. */
bool html_write(struct output *out, struct view *view, const struct graph_options *options,
		struct error *error);

/* A page that only says that the input held no stack. */
void html_write_error(struct output *out, const struct graph_options *options);

#endif
