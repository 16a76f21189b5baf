/* negatives.h - what becomes of pprof's negative values. The reader adds them to a metric of their
 * own, which `negates` the one that they belong to. */
#ifndef FORMATS_PPROF_NEGATIVES_H
#define FORMATS_PPROF_NEGATIVES_H

#include "formats/shared/reading.h"

/* In a marked difference they are the weights before. */
void negatives_make_before(struct load *load);

/* In any other they are taken from their stacks, as they have no width. */
void negatives_subtract(struct load *load);

#endif
