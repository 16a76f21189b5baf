#include "common/model/frame.h"

static const char *const marks[] = {
	[FRAME_KERNEL] = "_[k]",  [FRAME_JIT] = "_[j]",	  [FRAME_INLINED] = "_[i]",
	[FRAME_OFF_CPU] = "_[o]", [FRAME_WAKER] = "_[w]",
};

void frame_add_title(struct buffer *title, struct frame frame)
{
	if (frame.name.len)
		buffer_add_replacing(title, frame.name, '\n', ' ');
	/* JIT agents may have put the mark there already. */
	if (frame.kind && !(frame.name.len && span_contains(frame.name, marks[frame.kind])))
		buffer_add_string(title, marks[frame.kind]);
}

enum frame_kind frame_strip_mark(struct span *title)
{
	for (enum frame_kind kind = FRAME_KERNEL; kind < COUNT_OF(marks); kind++)
		if (span_strip_suffix(title, marks[kind]))
			return kind;
	return FRAME_PLAIN;
}
