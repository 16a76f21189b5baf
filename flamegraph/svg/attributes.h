/* attributes.h - the --nameattr file: links, titles and other attributes, by frame name.
 * A line is a name and then key=value fields, parted by tabs. A zeroed table is empty. */
#ifndef FLAMEGRAPH_SVG_ATTRIBUTES_H
#define FLAMEGRAPH_SVG_ATTRIBUTES_H

#include "common/base/error.h"
#include "common/tables/dict.h"

/* Both texts are ready for the SVG: they are escaped, and no attribute comes twice. */
struct frame_attributes {
	struct span markup; /* For the element's start tag, each attribute after a blank. */
	struct span title; /* Empty if the usual one stays. */
	bool is_link; /* The element is an <a>, not a <g>. */
};

struct attributes {
	struct dict by_name;
	struct arena texts;
};

bool attributes_load(struct attributes *table, const char *path, struct error *error);

/* For a name that the file lacks, the result is empty. */
struct frame_attributes attributes_of(const struct attributes *table, struct span name);

void attributes_release(struct attributes *table);

#endif
