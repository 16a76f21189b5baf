/* tracepoints.h - where each tracepoint keeps its numbers, by the kernel's descriptions of them. */
#ifndef FORMATS_PERF_DATA_TRACEPOINTS_H
#define FORMATS_PERF_DATA_TRACEPOINTS_H

#include "common/tables/dict.h"
#include "formats/perf/fields.h"

/* The descriptions, which perf copies into the recording, must outlive the result. */
struct dict tracepoints_read(struct span descriptions);
void tracepoints_release(struct dict *tracepoints);

/* That of an unknown tracepoint is empty. */
const struct field_layout *tracepoints_layout(const struct dict *tracepoints, uint64_t id);

#endif
