/* options.h - what the command line asks for, checked and with every default filled in.
 * With --html, the font and the search and background colours stay unset unless they are given.
 * Strings point into argv or are constants. They may hold any bytes: writers must escape them. */
#ifndef FLAMEGRAPH_OPTIONS_H
#define FLAMEGRAPH_OPTIONS_H

#include "common/cli/pattern.h"
#include "common/model/shaping/shape.h"
#include "flamegraph/color/css.h"
#include "formats/reading.h"

struct palette;

struct color_rule {
	struct pattern *pattern;
	struct color color;
};

struct color_rules {
	struct color_rule *items;
	size_t count, capacity;
};

struct graph_options {
	struct reading reading;
	struct shape shape;

	/* What is drawn. */
	bool reverse; /* The profile's stacks are already leaf first when a writer sees them. */
	bool flamechart;
	bool diff_total;
	bool html;
	unsigned top; /* Rows of the table to print instead of a graph, or 0. */
	weight_t total; /* Weight of the whole width; 0 unless it is given and exceeds the input's.
			 */

	/* Words. */
	const char *title;
	const char *subtitle;
	const char *notes;
	const char *name_type;
	const char *count_name;
	const char *name_attributes; /* A path, or empty. */
	double factor; /* Scales the counts that are shown. */
	bool human;

	/* Geometry, in pixels. */
	unsigned width;
	unsigned frame_height;
	double min_width;
	bool min_width_is_percent;
	bool inverted;
	bool fluid;
	bool sort_by_width;
	bool truncate_left;

	const char *font_type;
	double font_size;
	double font_width; /* Of an average character, relative to font_size. */

	/* Colours. The strings here are checked CSS colours, which need no escaping. */
	const struct palette *palette;
	const char *background[2]; /* The top and the bottom of a gradient. */
	struct color search_color;
	struct color_rules color_rules;
	bool hash;
	bool random;
	bool consistent_palette;
	bool negate;
	bool dark;
};

/* Exits by itself on --help and on a usage error. */
struct cli_operands graph_options_parse(struct graph_options *options, int argc, char **argv);
void graph_options_release(struct graph_options *options);

#endif
