/* render.h - writes a profile as a graph, a page, a table or a file for another tool. */
#ifndef FLAMEGRAPH_RENDER_H
#define FLAMEGRAPH_RENDER_H

#include "flamegraph/options.h"

struct destination {
	const char *path; /* NULL for stdout. A file is replaced atomically, and gzipped for .gz. */
	enum rendering rendering;
	const struct format *format; /* For RENDER_FORMAT. */
};

/* The suffix decides what is written; without a known one, `usual` does. "-" is stdout. */
struct destination destination_for(const char *path, struct destination usual);

/* Fails for the suffix of a picture that we do not draw, such as .png. */
bool destination_check_suffix(struct destination destination, struct error *error);

/* For --format: svg, html, or the name of a format that can be written. */
bool destination_set_format(struct destination *output, const char *name, struct error *error);

/* What a profile must keep for it: see profile.h. */
unsigned destination_wants(struct destination destination, const struct graph_options *options);

/* Takes a shaped view that has some weight, and uses it up. A failure does not keep
 * the other destinations from being written; all but the last are printed. */
bool render(struct view *view, const struct graph_options *options,
	    const struct destination *destinations, size_t count, struct error *error);

/* Writes a graph or a page that says that the input held no stack. */
bool render_nothing(const struct graph_options *options, enum rendering rendering,
		    struct error *error);

#endif
