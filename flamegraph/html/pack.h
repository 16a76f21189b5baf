/* pack.h - a whole profile as bytes for the viewer, whose decode.js reads them. column.h says what
 * numbers, texts and lines are.
 *
 *   numbers     differential (0 or 1), and the counts of names, sites, frames, rows and metrics
 *   lines       for each name, itself and its two short labels: "all" first, the rest in byte order
 *   per name    the length of its marks, such as _[k]
 *   lines       the distinct CSS colours
 *   per name    its colour
 *   per name    1 if it keeps that colour where others are coloured by their change
 *   lines       the distinct modules and files
 *   per site    1 if its name is the next one; then each one's module, its file, and its line
 *   per row     how many frames of the row before it are dropped
 *   per row     how many frames are then pushed
 *   per push    the frame's site
 *   ...         the labels: see label-table.h
 *
 * Then for each metric, the chosen one first:
 *
 *   text        its name
 *   lines       what it counts, the factor, and under --human each unit as `SIZE SYMBOL`
 *   numbers     1 if those symbols say what is counted; and the decimals of its weights
 *   2 weights   what is 100% before and after; a weight is a number of units of 10^-decimals
 *   per row     its weight; then, if differential, each one's weight before
 *   ...         its samples: see timeline.h
 *
 * Rows keep their order for a flame chart of input without times. */
#ifndef FLAMEGRAPH_HTML_PACK_H
#define FLAMEGRAPH_HTML_PACK_H

#include "common/base/buffer.h"
#include "flamegraph/color/painter.h"
#include "flamegraph/html/rows.h"

/* The result is deflated. The caller releases it. */
struct buffer pack_profile(const struct view *view, const struct rows *rows,
			   struct painter *painter, const struct graph_options *options);

#endif
