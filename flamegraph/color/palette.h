/* palette.h - the palettes of --colors. A palette picks a hue from what a name says, and a shade
 * picks a colour within that hue. Those that flamegraph.pl has give exactly its colours. */
#ifndef FLAMEGRAPH_COLOR_PALETTE_H
#define FLAMEGRAPH_COLOR_PALETTE_H

#include "flamegraph/color/css.h"

struct palette {
	const char *name;
	const char *background; /* The --bgcolors that suits it. */
	const struct hue *hue; /* For every name, or else: */
	const struct hue *(*choose)(struct span name);
	bool marks_wakers; /* Needs FRAME_WAKER on the frames above a "--". */
	bool reads_off_cpu; /* Shows FRAME_OFF_CPU by colour, not by its mark. */
};

/* Two numbers from 0 to 1. */
struct shade {
	double first, second;
};

const struct palette *palette_find(const char *name); /* NULL if there is none. */

struct color palette_color(const struct palette *palette, struct span name, struct shade shade);

/* Looks random, but is the same for a name in every graph. */
struct shade shade_scattered(struct span name);

/* Is alike for names that start and end alike. */
struct shade shade_hashed(struct span name);

#endif
