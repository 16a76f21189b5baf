/* text.h - reads the output of `perf script`, in any of its layouts. */
#ifndef FORMATS_PERF_TEXT_TEXT_H
#define FORMATS_PERF_TEXT_TEXT_H

#include "formats/perf/sink.h"

bool text_read(struct perf_run *run, struct load *load, struct input *in, struct error *error);

#endif
