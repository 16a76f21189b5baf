#include "formats/blocks/stap.h"

#include "formats/blocks/block.h"
#include "formats/blocks/stap-frame.h"
#include "formats/stray-lines.h"

static size_t cut_after_count(void *run, struct span text)
{
	struct span line, next = BLOCK_UNSEEN_LINE;

	for (size_t end = text.len, after; lines_previous(text, &end, &line, &after); next = line)
		if (block_is_count(span_trim_start(line)) && !block_number_is_frame(line, next))
			return after;
	return 0;
}

static void *open_parser(void *run)
{
	struct block *block = alloc_zeroed(1, sizeof(*block));

	block_open(block, run);
	return block;
}

static void close_parser(void *block)
{
	block_close(block);
	free(block);
}

static void read_new_line(struct block *block, struct chunk *chunk, const struct keyed_line *raw)
{
	struct span line = stray_without_interrupts(raw->text), text = span_trim_start(line);
	bool number = block_is_count(text);

	if (number &&
	    (block->compat || !block_number_is_frame(line, block_line_after(chunk, line)))) {
		block_count(block, chunk, text);
	} else if (text.len && !stray_line_is(line)) {
		(block->compat ? stap_frame_perl_name : stap_frame_name)(text, &block->name);
		block_add_name(block, chunk, number ? NULL : &raw->key);
	}
}

static void parse(void *context, struct chunk *chunk)
{
	struct block *block = context;
	struct lookahead ahead = { .lines = &chunk->lines, .memo = &block->frames };

	if (chunk->first)
		block_skip_title(chunk, false);
	for (const struct keyed_line *line; (line = lookahead_next(&ahead));)
		if (!block_add_known(block, chunk, line->key))
			read_new_line(block, chunk, line);
	block_drop(block, chunk);
}

/* DTrace's and bcc's blocks have the same outline as ours, so only their headings give them away.
 */
static bool is_from_dtrace_or_bcc(struct span head)
{
	return span_contains(head, " FUNCTION:NAME") || span_contains(head, "\n    -          ") ||
	       span_contains(head, " functions for \"");
}

static bool read_file(void *self, struct collapse *run, struct input *in, struct error *error)
{
	static const struct chunk_reader reader = {
		.cut = cut_after_count,
		.open = open_parser,
		.close = close_parser,
		.parse = parse,
		.refuses = FORMAT_FOLDED | FORMAT_PERF | FORMAT_BPFTRACE,
	};

	if (!run->compat && is_from_dtrace_or_bcc(in->head))
		return error_set(error, "%s looks like %s", in->name, format_advice(FORMAT_BLOCKS));
	return chunks_read(&run->reading, in, &reader, run, false, error);
}

const struct collapser stap_collapser = {
	.format = FORMAT_STAP,
	.wanted = "backtrace with a count after it",
	.read = read_file,
};
