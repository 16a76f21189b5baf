/* css.h - colours and font lists from the user, made safe for a style sheet inside XML or HTML. */
#ifndef FLAMEGRAPH_COLOR_CSS_H
#define FLAMEGRAPH_COLOR_CSS_H

#include "common/base/buffer.h"

/* A CSS colour, which needs no escaping: "rgb(R,G,B)", unless the user spelled it otherwise. */
struct color {
	char css[48];
};

struct color css_rgb(const uint8_t channels[3]);

/* The other way round. It knows rgb(R,G,B), #rgb and #rrggbb. */
bool css_channels(struct color color, uint8_t channels[3]);

/* Takes #rgb and its longer forms, rgb(...), hsl(...), and a word, which the browser must know. */
bool css_parse_color(struct span text, struct color *color);

/* Adds a value for font-family: the fonts of a comma-separated list, and a fallback. */
void css_add_fonts(struct buffer *out, const char *list);

#endif
