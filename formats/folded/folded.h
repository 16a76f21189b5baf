/* folded.h - the folded format: `root;...;leaf count`, or `... before after` when differential. */
#ifndef FORMATS_FOLDED_FOLDED_H
#define FORMATS_FOLDED_FOLDED_H

#include "common/io/output.h"
#include "common/model/view/view.h"
#include "common/tables/memo.h"

extern const struct format folded_format;

/* Parts a line at its last blank. Fails unless a count follows that. */
bool folded_split(struct span line, struct span *stack, weight_t *count);

/* Turns `a;b;c` into ids. Sorted lines share most of their bytes, so it keeps the ids of what a
 * stack shares with the one before. Set `profile` and zero the rest. It belongs to one thread. */
struct folded_frames {
	struct profile *profile;
	struct path path; /* The result. */
	struct span previous; /* Empty it when that text goes away. */
	struct memo names;
	uint32_t *ends; /* Where each frame of the previous stack ends. */
	size_t ends_capacity;
};

/* Fails only for a stack past LIMIT_DEPTH. */
bool folded_frames_parse(struct folded_frames *frames, struct span stack);
void folded_frames_release(struct folded_frames *frames);

/* Takes a sorted view (sort.h). */
void folded_write(struct output *out, const struct view *view, unsigned threads);

#endif
