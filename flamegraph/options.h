/* options.h - how a graph is to look. Strings point into argv or are constants. They may hold any
 * bytes: writers must escape them. */
#ifndef FLAMEGRAPH_OPTIONS_H
#define FLAMEGRAPH_OPTIONS_H

#include "common/cli/pattern.h"
#include "flamegraph/color/css.h"
#include "flamegraph/source/options.h"
#include "formats/table.h"

struct palette;

enum rendering {
	RENDER_SVG,
	RENDER_HTML,
	RENDER_TOP,
	RENDER_TREE,
	RENDER_SOURCE,
	RENDER_TERMINAL,
	RENDER_FORMAT
};

enum ranking { BY_SELF, BY_TOTAL, BY_CHANGE };

static inline const char *ranking_name(enum ranking by)
{
	return by == BY_SELF ? "self" : by == BY_TOTAL ? "total" : "change";
}

struct color_rule {
	struct pattern *pattern;
	struct color color;
};

struct color_rules {
	struct color_rule *items;
	size_t count, capacity;
};

/* What becomes of a label that is too long. The smart way tries its short forms (label.h) first. */
enum truncation { TRUNCATE_USUAL, TRUNCATE_RIGHT, TRUNCATE_LEFT, TRUNCATE_SMART };

extern const char *const truncation_names[];

struct graph_options {
	unsigned threads;

	/* What is drawn. */
	bool reverse; /* The profile's stacks are already leaf first when a writer sees them. */
	bool flamechart;
	bool diff_total;

	unsigned top; /* Rows of the table to print instead of a graph, or 0. */
	enum ranking by;
	weight_t total; /* Of the whole width; 0 unless given, and more than the input's. */
	struct source_options source;

	/* Words. */
	const char *title;
	const char *subtitle;
	const char *notes;
	const char *name_type;
	const char *count_name; /* NULL for the profile's unit. */
	const char *name_attributes; /* A path, or empty. */
	double factor; /* Scales the counts that are shown. */
	bool human;

	/* Geometry, in pixels. */
	unsigned width;
	unsigned frame_height;
	double min_width;
	bool min_width_is_percent, min_width_is_given;
	bool inverted;
	bool fluid;
	bool sort_by_width;
	enum truncation truncation;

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

cli_parser graph_parse_background;

#define TITLE_OPTIONS(options)                                                           \
	CLI_STRING("title", "TEXT", &(options)->title, "the heading", .perl = true),     \
		CLI_STRING("subtitle", "TEXT", &(options)->subtitle, "a second heading", \
			   .perl = true)

struct graph_options graph_options_default(void);

/* A copy for a writer, with what was left open filled in. For a page, the font and the search and
 * background colours stay unset unless they are given. `unit` is the profile's. */
struct graph_options graph_options_complete(const struct graph_options *given,
					    enum rendering rendering, const char *unit);

void graph_options_release(struct graph_options *options);

#endif
