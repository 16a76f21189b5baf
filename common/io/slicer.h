/* slicer.h - deals an input out to threads in slices of whole records.
 *
 * Each thread reads a piece into its own buffer, where the bytes are still in its cache when it
 * parses them. A file's pieces are read side by side, a stream's in turn. What follows a piece's
 * last cut is handed on, in order, to the thread that has the next piece.
 *
 * A piece with no cut would pile up. So it is dealt out as far as its last pause, and the slices
 * from there to the next cut are dealt out one at a time, for one parser to see in turn. */
#ifndef COMMON_IO_SLICER_H
#define COMMON_IO_SLICER_H

#include "common/base/buffer.h"
#include "common/io/input.h"

#define SLICER_TOO_LONG "a line or a stack that starts here is longer than the limit of 128 MiB"

/* Starts zeroed, and is reused by one thread for all that it takes. */
struct slice {
	struct span text;
	uint64_t index; /* Counts from 0, with no gaps. */
	bool first, last; /* Slices before the first are empty. */
	bool resumes, paused; /* It does not start, or does not end, at a cut. */
	bool too_long; /* A record went past LIMIT_TEXT. There is no text, and no more will come. */

	/* Private. */
	char *room;
	struct buffer long_text;
};

typedef size_t slicer_cut(void *context, struct span piece);

/* `pause` may be NULL. */
struct slicer *slicer_new(struct input *in, slicer_cut *cut, slicer_cut *pause, void *context);

/* Frees the slicer. Fails if reading did. */
bool slicer_finish(struct slicer *slicer, struct error *error);

/* How many of so many threads this input can keep busy. */
unsigned slicer_useful_threads(const struct slicer *slicer, unsigned threads);

/* Both are for any thread. After a stop, the slices already begun are still completed.
 * A thread goes on until it gets no more slices. */
bool slicer_next(struct slicer *slicer, struct slice *slice);
void slicer_stop(struct slicer *slicer);

/* Takes terminal colour codes out of a text, in place, as is done for each slice. */
struct span slicer_without_colours(char *text, size_t len);

void slice_release(struct slice *slice);

/* The usual size, unless a test asks for smaller pieces with FLAMEKIT_CHUNK_SIZE. */
size_t slicer_piece_size(size_t usual);

#endif
