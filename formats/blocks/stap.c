/* stap.c - reads what SystemTap scripts print: a backtrace, then its count alone on a line. */
#include "formats/blocks/block.h"
#include "formats/blocks/stap-array.h"
#include "formats/blocks/stap-frame.h"
#include "formats/shared/stray-lines.h"

static size_t cut_after_count(void *load, struct span text)
{
	struct span line, next = BLOCK_UNSEEN_LINE;

	for (size_t end = text.len, after; lines_previous(text, &end, &line, &after); next = line)
		if (block_is_count(span_trim_start(line)) && !block_number_is_frame(line, next))
			return after;
	return 0;
}

/* What a number is depends on the line after it. */
static size_t pause_after_other(void *load, struct span text)
{
	struct span line;

	for (size_t end = text.len, after; lines_previous(text, &end, &line, &after);)
		if (!block_is_count(span_trim_start(stray_without_interrupts(line))))
			return after;
	return 0;
}

static void open_parser(void *block, void *load)
{
	block_open(block, load);
}

static void close_parser(void *block)
{
	block_close(block);
}

static void read_new_line(struct block *block, struct chunk *chunk, struct span raw)
{
	struct span line = stray_without_interrupts(raw), text = span_trim_start(line);
	bool number = block_is_count(text);

	if (number &&
	    (block->compat || !block_number_is_frame(line, block_line_after(chunk, line)))) {
		block_count(block, chunk, text);
	} else if (text.len && !stray_line_is(line)) {
		block_add_line(block, chunk, line, number ? NULL : &block->frames.missed,
			       block->compat ? stap_frame_perl_name : stap_frame_name);
	}
}

static void parse(void *context, struct chunk *chunk)
{
	struct block *block = context;

	frame_memo_begin(&block->frames, &chunk->lines);
	if (chunk->first)
		block_skip_title(chunk, false);
	for (struct span line; block_next_unknown(block, chunk, &line);)
		read_new_line(block, chunk, line);
	block_end_chunk(block, chunk);
}

/* DTrace's and bcc's blocks have the outline of ours, so only their headings give them away. */
static bool is_from_dtrace_or_bcc(struct span head)
{
	return span_contains(head, " FUNCTION:NAME") || span_contains(head, "\n    -          ") ||
	       span_contains(head, " functions for \"");
}

/* A script that prints its own blocks may leave other arrays unread. */
static bool is_array_dump(struct span head)
{
	return stap_array_in(head).len && !block_is_in(head);
}

static bool read_file(struct load *load, struct input *in, struct error *error)
{
	static const struct chunk_reader reader = {
		.cut = cut_after_count,
		.pause = pause_after_other,
		.parser_size = sizeof(struct block),
		.open = open_parser,
		.close = close_parser,
		.parse = parse,
	};

	if (!load->options->compat && !load->options->format && is_from_dtrace_or_bcc(load->head))
		return load_refuse(in, &blocks_format, error);
	if (is_array_dump(load->head))
		return stap_array_read(load, in, error);
	return load_text(load, in, &reader, load, false, error);
}

/* Only SystemTap leaves a frame with an offset unindented, and indents its count by a tab. */
static enum fit probe(struct span head)
{
	bool after_bare_frame = false;

	if (is_array_dump(head))
		return FIT_SURE;
	for (struct span rest = head; rest.len;) {
		struct span line = span_take_line(&rest), text = span_trim_start(line);

		if (stap_frame_is(text) ||
		    (after_bare_frame && span_starts(line, "\t") && block_is_count(text)))
			return is_from_dtrace_or_bcc(head) ? FIT_WEAK : FIT_LIKELY;
		after_bare_frame |= text.len == line.len && !span_has(line, '`') &&
				    span_contains(line, "0x");
	}
	return block_is_in(head) ? FIT_WEAK : FIT_NONE;
}

const struct format stap_format = {
	.names = "stap systemtap",
	.description = "the output of SystemTap",
	.advice = "fold it with collapse-stap",
	.probe = probe,
	.is_divisible = true,
	.read = read_file,
	.wanted = "backtrace with a count after it",
};
