/* generic.h - reads blocks of frames closed by a count, and lines that are folded already. */
#ifndef FORMATS_BLOCKS_GENERIC_H
#define FORMATS_BLOCKS_GENERIC_H

#include "formats/collapse.h"

/* Needs no `self`. */
extern const struct collapser generic_collapser;

#endif
