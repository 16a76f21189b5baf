/* handover.h - has an installed `perf script` print what we cannot read ourselves. */
#ifndef FORMATS_PERF_DATA_HANDOVER_H
#define FORMATS_PERF_DATA_HANDOVER_H

#include "formats/perf/data/file/recording.h"
#include "formats/perf/sink.h"

/* Why the recording must be handed over, or NULL. Completes "FILE ...". */
const char *handover_reason(const struct recording *recording);

/* Says so in one line, and folds perf's text. The input must be seekable.
 * Sets load->report->damaged if perf fails part way. */
bool handover_read(struct perf_run *run, struct load *load, const struct input *in,
		   const struct recording *recording, struct error *error);

#endif
