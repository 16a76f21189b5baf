/* frame-memo.h - from raw lines to frame ids, for a format of one frame to a line.
 *
 * A frame mostly has the callers that it had a moment ago. So a scout goes ahead of the parser,
 * looks for each line earlier in the same text, and compares the bytes from there on. The lines
 * that agree, often the rest of the stack, need no search for their ends, no hash and no lookup.
 * The others are hashed, and their entries in the memo are fetched before the parser gets there.
 *
 * A zeroed one is empty. It belongs to one thread. */
#ifndef FORMATS_SHARED_FRAME_MEMO_H
#define FORMATS_SHARED_FRAME_MEMO_H

#include "common/io/lines.h"
#include "common/model/path.h"
#include "common/tables/memo.h"

struct frame_memo {
	/* Optional: the part of a line that decides its frame; none if not to be looked up. */
	struct span (*decisive_part)(struct span line);

	struct memo known; /* For the parser to fill. */
	struct fingerprint missed; /* Of the line that ended a take. With none, `high` is 0. */

	/* Private. */
	struct lines *lines;
	struct survey *survey;
};

/* Call it for each new text. */
void frame_memo_begin(struct frame_memo *memo, struct lines *lines);

/* Passes over the next lines for as long as they are known, adds their frames to the path, and
 * returns how many. A line has a frame of its own for each `variant`, which is 0 or 1. */
size_t frame_memo_take(struct frame_memo *memo, bool variant, struct path *path);

void frame_memo_release(struct frame_memo *memo);

#endif
