#include "formats/bpftrace/printed.h"

#include "formats/bpftrace/stack-line.h"

/* Four blanks up to 0.21 and eight from then on, or a tab in perf mode. */
bool printed_continues_stack(struct span line)
{
	size_t indent = span_leading(line, is_blank);

	return indent < line.len &&
	       (indent == 4 || indent == 8 || (indent == 1 && line.ptr[0] == '\t'));
}

bool printed_starts_stack(struct span line)
{
	if (!printed_continues_stack(line))
		return false;

	struct stack_line frame = stack_line_parse(line, false);

	return frame.offset.len || span_starts(frame.symbol, "[inlined] ") ||
	       span_is_address(frame.symbol);
}

void printed_count(struct entry *entry, struct chunk *chunk)
{
	entry_end(entry, chunk, chunk->lines.number,
		  (struct value){ .weight = WEIGHT_ONE, .numeric = true });
}

void printed_read(struct entry *entry, struct chunk *chunk, struct span text)
{
	while (text.len) {
		struct span line = span_split(&text, '\n');

		if (!printed_starts_stack(line))
			continue;
		entry_begin(entry, MAP_OF_PRINTED);
		for (; printed_continues_stack(line); line = span_split(&text, '\n'))
			entry_add_frame(entry, line);
		printed_count(entry, chunk);
	}
}
