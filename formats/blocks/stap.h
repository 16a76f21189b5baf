/* stap.h - reads what SystemTap scripts print: a backtrace, then its count alone on a line. */
#ifndef FORMATS_BLOCKS_STAP_H
#define FORMATS_BLOCKS_STAP_H

#include "formats/collapse.h"

/* Needs no `self`. */
extern const struct collapser stap_collapser;

#endif
