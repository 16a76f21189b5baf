#include "common/model/frame.h"

static const char *const marks[] = {
	[FRAME_KERNEL] = "_[k]",  [FRAME_JIT] = "_[j]",	  [FRAME_INLINED] = "_[i]",
	[FRAME_OFF_CPU] = "_[o]", [FRAME_WAKER] = "_[w]",
};

/* A ';' would part frames, and a newline the parts of one. */
static void add_part(struct buffer *spelling, struct span text)
{
	if (text.len == 0)
		return;
	for (; span_has(text, '\n'); buffer_add_byte(spelling, ' '))
		buffer_add_replacing(spelling, span_split(&text, '\n'), ';', ':');
	buffer_add_replacing(spelling, text, ';', ':');
}

void frame_spell(struct buffer *spelling, struct frame frame)
{
	if (spelling->len)
		buffer_add_byte(spelling, ';');
	add_part(spelling, frame.name);
	/* JIT agents may have put the mark there already. */
	if (frame.kind && !(frame.name.len && span_contains(frame.name, marks[frame.kind])))
		buffer_add_string(spelling, marks[frame.kind]);
	if (!frame.module.len && !frame.file.len && !frame.line)
		return;
	buffer_add_byte(spelling, '\n');
	add_part(spelling, frame.module);
	buffer_add_byte(spelling, '\n');
	add_part(spelling, frame.file);
	buffer_printf(spelling, "\n%u", frame.line);
}

struct frame frame_of(struct span spelling)
{
	struct frame frame = { .name = span_split(&spelling, '\n') };
	uint64_t line = 0;

	for (enum frame_kind kind = FRAME_KERNEL; kind < COUNT_OF(marks) && !frame.kind; kind++)
		if (span_strip_suffix(&frame.name, marks[kind]))
			frame.kind = kind;
	frame.module = span_split(&spelling, '\n');
	frame.file = span_split(&spelling, '\n');
	span_to_decimal(spelling, &line);
	frame.line = (unsigned)line;
	return frame;
}
