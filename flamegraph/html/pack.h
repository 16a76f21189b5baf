/* pack.h - a whole tree as bytes for the viewer, whose decode.js reads them.
 *
 * A number is LEB128: seven bits a byte, the lowest first. A text is its length, then its bytes.
 * Like is stored with like, which is what lets deflate shrink it.
 *
 *   numbers     differential (0 or 1), decimals, and the counts of names, frames and stacks
 *   2 weights   what is 100% before and after; a weight is a number of units of 10^-decimals
 *   text        the names, one a line: "all" for the root, then the others in byte order
 *   per name    the length of its marks, such as _[k]
 *   text        the distinct CSS colours, one a line
 *   per name    its colour
 *   per name    1 if it keeps that colour where others are coloured by their change
 *   per stack   how many frames of the stack before it are dropped
 *   per stack   how many frames are then pushed
 *   per push    the frame's name
 *   per stack   its weight
 *   per stack   its weight before, if differential
 *
 * Stacks come in the order in which they are drawn, which in a flame chart is that of time.
 * The bytes do not depend on the ids that the profile gave its names. */
#ifndef FLAMEGRAPH_HTML_PACK_H
#define FLAMEGRAPH_HTML_PACK_H

#include "common/base/buffer.h"
#include "common/model/tree.h"
#include "flamegraph/color/painter.h"

/* The tree must be unpruned. `total` is what --total asks for, or 0. */
void pack_tree(struct buffer *out, const struct tree *tree, struct painter *painter,
	       weight_t total);

#endif
