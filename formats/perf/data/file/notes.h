/* notes.h - what `record` says at the start of its perf.data: who took the samples, and how they
 * are to be weighed. To perf, the notes are the command line that made the recording. */
#ifndef FORMATS_PERF_DATA_FILE_NOTES_H
#define FORMATS_PERF_DATA_FILE_NOTES_H

#include "common/base/arena.h"
#include "common/base/buffer.h"
#include "formats/perf/options.h"

struct notes {
	bool is_builtin; /* Else perf took them. */
	struct perf_options reading; /* Only those that choose the weights. */
};

/* Adds the header of the pipe layout, and the notes. They end in room for another such header, so
 * that perf's own output can follow if it is written over that room. */
void notes_add_start(struct buffer *out, const struct notes *notes);

/* Whether the input starts with notes. Their strings lie in `head`. */
bool notes_read(struct span head, struct notes *notes);

bool notes_weigh_alike(const struct perf_options *a, const struct perf_options *b);

/* Copies all that notes can say, with the strings into `memory`. */
void notes_apply(const struct perf_options *noted, struct perf_options *options,
		 struct arena *memory);

#endif
