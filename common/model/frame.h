/* frame.h - one function in a stack, and the one text that a profile keeps for it.
 *
 * That text, its spelling, is the frame as a folded file has it: `name_[k]`. Users' patterns, the
 * order of stacks and palette.map all go by those bytes. A place, if kept, follows a newline. */
#ifndef COMMON_MODEL_FRAME_H
#define COMMON_MODEL_FRAME_H

#include "common/base/buffer.h"

enum frame_kind { FRAME_PLAIN, FRAME_KERNEL, FRAME_JIT, FRAME_INLINED, FRAME_OFF_CPU, FRAME_WAKER };

struct frame {
	struct span name;
	enum frame_kind kind;
	/* Its place. What the input does not tell stays zeroed. */
	struct span module, file;
	unsigned line;
};

/* Adds the frame's spelling. Where `spelling` holds one already, the two become a run: several
 * frames, the caller first, for which one line of the input stands. */
void frame_spell(struct buffer *spelling, struct frame frame);

static inline void frame_spell_name(struct buffer *spelling, struct span name)
{
	frame_spell(spelling, (struct frame){ .name = name });
}

/* The result points into the spelling, which is not that of a run. */
struct frame frame_of(struct span spelling);

/* Takes the spelling of the outermost frame off a run. */
static inline struct span frame_take(struct span *run)
{
	return span_split(run, ';');
}

/* The spelling of the same function at no particular place. */
static inline struct span frame_without_place(struct span spelling)
{
	return span_before(spelling, span_find(spelling, '\n'));
}

#endif
