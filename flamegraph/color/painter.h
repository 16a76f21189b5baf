/* painter.h - decides each frame's colour, from the palette, --color-rule and palette.map. */
#ifndef FLAMEGRAPH_COLOR_PAINTER_H
#define FLAMEGRAPH_COLOR_PAINTER_H

#include "flamegraph/options.h"

struct painter;

/* Reads palette.map under --cp, and tries the rules on the profile's names. NULL on failure. */
struct painter *painter_new(const struct graph_options *options, const struct view *view,
			    struct error *error);
void painter_free(struct painter *painter); /* Accepts NULL. */

/* The colour of a name as it is in the input, marks included. The root's name is empty. */
struct color painter_color(struct painter *painter, struct span name);

/* Whether a name keeps one colour in a differential graph too: a separator, or by a rule. */
bool painter_override(const struct painter *painter, struct span name, struct color *color);

/* The colour of a differential frame: red for a rise and blue for a fall, deepest at `largest`. */
struct color painter_change(const struct painter *painter, struct span name, double change,
			    double largest);

/* The name as it is shown: without the marks, such as _[k], that only serve to colour it. */
struct span painter_label(const struct painter *painter, struct span name);

/* Under --cp, replaces palette.map with one that also holds the colours chosen in this run. */
bool painter_save(const struct painter *painter, struct error *error);

#endif
