/* data.h - reads a perf.data recording, with the result that `perf script` would have led to. */
#ifndef FORMATS_PERF_DATA_DATA_H
#define FORMATS_PERF_DATA_DATA_H

#include "common/base/arena.h"
#include "formats/perf/sample.h"

/* `perf record --threads` makes a folder. Replaces each with the file that heads it. */
void data_enter_folders(struct cli_operands files, struct arena *paths);

bool data_recognise(const struct input *in);

/* A recording that is damaged past its header gives its whole samples, a message and
 * run->damaged. */
bool data_read(struct samples *samples, struct collapse *run, struct input *in,
	       struct error *error);

#endif
