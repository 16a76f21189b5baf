/* progress.h - one line on a terminal's stderr, which appears only once the work proves long. */
#ifndef FORMATS_PERF_DATA_PROGRESS_H
#define FORMATS_PERF_DATA_PROGRESS_H

#include "common/io/input.h"

/* It belongs to one thread at a time. */
struct progress {
	const struct input *in;
	double due; /* In seconds; 0 where nothing is ever shown. */
	bool shown;
};

/* A pipe gets none: what feeds it is still running, and may be using the terminal. */
struct progress progress_start(const struct input *in);
void progress_update(struct progress *progress, uint64_t bytes, uint64_t samples);

/* Wipes the line. */
void progress_end(struct progress *progress);

#endif
