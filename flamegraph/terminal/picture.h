/* picture.h - draws an explorer: a heading, the graph or the table, and three lines below. */
#ifndef FLAMEGRAPH_TERMINAL_PICTURE_H
#define FLAMEGRAPH_TERMINAL_PICTURE_H

#include "flamegraph/color/painter.h"
#include "flamegraph/terminal/explorer.h"

/* Fits the explorer to the screen first. */
void picture_draw(struct explorer *explorer, struct painter *painter);

#endif
