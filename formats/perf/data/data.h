/* data.h - reads a perf.data recording, with the result that `perf script` would have led to. */
#ifndef FORMATS_PERF_DATA_DATA_H
#define FORMATS_PERF_DATA_DATA_H

#include "common/base/arena.h"
#include "formats/perf/sink.h"

bool data_recognise(struct span head);

/* A recording that is damaged past its header gives its whole samples, and a report
 * of the damage. */
bool data_read(struct perf_run *run, struct load *load, struct input *in, struct error *error);

#endif
