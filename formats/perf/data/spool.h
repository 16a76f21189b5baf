/* spool.h - makes a seekable input of one that is not, by way of a nameless file in $TMPDIR. */
#ifndef FORMATS_PERF_DATA_SPOOL_H
#define FORMATS_PERF_DATA_SPOOL_H

#include "common/io/input.h"

/* Opens *copy on the bytes `taken` from the input already, and all the rest of it. If the input
 * fails part way, *copy has what came before, and `damage` says so. */
bool spool_input(struct input *in, struct span taken, struct input *copy, struct error *damage,
		 struct error *error);

#endif
