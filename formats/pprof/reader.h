/* reader.h - adds the samples of pprof files to a profile. These are the functions of its row. */
#ifndef FORMATS_PPROF_READER_H
#define FORMATS_PPROF_READER_H

#include "common/tables/memo.h"
#include "formats/shared/reading.h"

struct pprof_state {
	bool has_base; /* Some sample is marked as belonging to the base of a difference. */
	bool has_negatives;
	double frames, unnamed_frames; /* By weight. */
	struct memo known_frames;
};

bool pprof_read(struct load *load, struct input *in, struct error *error);
bool pprof_finish(struct load *load, struct error *error);
void pprof_release(void *state);

#endif
