/* tracepoints.h - spells out the fields of a tracepoint's sample that the options need. */
#ifndef FORMATS_PERF_DATA_TRACEPOINTS_H
#define FORMATS_PERF_DATA_TRACEPOINTS_H

#include "common/base/buffer.h"
#include "formats/perf/options.h"

/* `formats` are the kernel's descriptions, which perf copies into the recording. They must
 * outlive the result, which is NULL if no field is needed. The other calls accept that. */
struct tracepoints *tracepoints_new(struct span formats, const struct perf_options *options);
void tracepoints_free(struct tracepoints *tracepoints);

/* Adds " name=value" for each, as in the text of `perf script`. */
void tracepoints_describe(const struct tracepoints *tracepoints, uint64_t id, struct span fields,
			  struct buffer *text);

#endif
