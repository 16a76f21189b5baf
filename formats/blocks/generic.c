/* generic.c - reads blocks of frames closed by a count, and any folded lines among them. */
#include "common/base/limits.h"
#include "formats/blocks/block.h"
#include "formats/blocks/generic-frame.h"
#include "formats/blocks/generic-line.h"
#include "formats/blocks/memleak.h"
#include "formats/folded/folded.h"
#include "formats/shared/stray-lines.h"

struct file {
	const struct load *load;
	bool folded; /* So `worker 7` is a stack and its count, and not a frame. */
	bool opener_is_count; /* See line_opener_is_count(). */
};

struct parser {
	const struct file *file;
	struct block block;
	struct folded_frames folded;
	bool in_histogram;
	weight_t buckets;
};

/* The first line that could be only one thing decides, or else the majority of whole lines. */
static bool is_folded(struct span head)
{
	size_t frames = 0, counted = 0;

	while (head.len) {
		struct line line = line_parse(span_take_line(&head));

		if (line.kind == LINE_FOLDED)
			return true;
		if (line.kind == LINE_HISTOGRAM || (line.kind == LINE_COUNT && frames + counted))
			return false;
		frames += line.kind == LINE_FRAME && head.len;
		counted += line.kind == LINE_FOLDED_OR_FRAME;
	}
	return counted >= frames;
}

static bool looks_differential(struct span head)
{
	size_t rows = 0;
	weight_t count;

	for (struct span line; span_has(head, '\n'); rows += line.len > 0) {
		struct span rest = line = span_take_line(&head);

		for (int column = 0; line.len && column < 2; column++)
			if (!folded_split(rest, &rest, &count))
				return false;
	}
	return rows > 1;
}

static enum line_kind kind_in(const struct file *file, struct line line)
{
	if (line.kind == LINE_FOLDED_OR_FRAME)
		return file->folded ? LINE_FOLDED : LINE_FRAME;
	if (line.kind == LINE_COUNT && file->folded && span_has(line.text, ';'))
		return LINE_FOLDED;
	return line.kind;
}

/* Whether a LINE_COUNT is a frame after all. `opens` says that no frame stands before it. */
static bool is_no_count(struct span raw, struct span next, bool opens)
{
	return block_number_is_frame(raw, next) || line_is_key(raw, next, opens);
}

static size_t cut_after_stack(void *file, struct span text)
{
	struct span raw, next = BLOCK_UNSEEN_LINE;

	for (size_t end = text.len, after; lines_previous(text, &end, &raw, &after); next = raw) {
		enum line_kind kind = kind_in(file, line_parse(raw));

		if ((kind == LINE_COUNT && !is_no_count(raw, next, true)) || kind == LINE_FOLDED ||
		    (kind == LINE_BUCKET && next.len == 0))
			return after;
	}
	return 0;
}

/* What a number is depends on the line after it. */
static size_t pause_after_other(void *file, struct span text)
{
	struct span raw;

	for (size_t end = text.len, after; lines_previous(text, &end, &raw, &after);)
		if (line_parse(raw).kind != LINE_COUNT)
			return after;
	return 0;
}

static void open_parser(void *memory, void *file)
{
	struct parser *parser = memory;

	parser->file = file;
	block_open(&parser->block, parser->file->load);
	parser->folded.profile = parser->block.profile;
}

static void close_parser(void *context)
{
	struct parser *parser = context;

	block_close(&parser->block);
	folded_frames_release(&parser->folded);
}

static void add_frame(struct block *block, struct chunk *chunk, struct span raw,
		      const struct fingerprint *key)
{
	block_add_line(block, chunk, stray_without_interrupts(raw), key,
		       block->compat ? generic_frame_perl_name : generic_frame_name);
}

/* offwaketime opens with the waker and prints pids; wakeuptime, with the target and none. */
static void add_task(struct block *block, struct chunk *chunk, struct line line)
{
	struct span comm = line.text, pid = span_take_last_word(&comm);
	bool has_pid = (line.kind == LINE_WAKER) == (block->path.depth == 0);

	if (!has_pid || pid.len == line.text.len || !span_all(pid, is_digit))
		comm = line.text;
	generic_frame_comm_name(comm, &block->line);
	if (block->line.location != NO_LOCATION)
		block_add_name(block, chunk, NULL);
}

/* DTrace's keys after a stack are its roots, in their order. Only padding parts them. */
static void add_keys(struct block *block, struct chunk *chunk, struct span keys)
{
	for (keys = span_trim(keys); keys.len; keys = span_trim_start(keys))
		line_frames_add_name(&block->line, span_split_at(&keys, "  "));
	if (block->line.location != NO_LOCATION)
		block_add_name(block, chunk, NULL);
}

static void add_count(struct parser *parser, struct chunk *chunk, struct span raw, struct line line)
{
	struct block *block = &parser->block;
	bool opens = block->path.depth == 0 &&
		     !(parser->file->opener_is_count && line_is_dtrace_value(raw));

	if (!block->compat && is_no_count(raw, block_line_after(chunk, raw), opens)) {
		add_keys(block, chunk, stray_without_interrupts(raw));
		return;
	}
	add_keys(block, chunk, line.text);
	block_count(block, chunk, line.count);
}

static void add_bucket(struct parser *parser, struct chunk *chunk, struct span count)
{
	weight_t weight;

	if (!parser->in_histogram)
		block_drop(&parser->block, chunk);
	if (parser->in_histogram && weight_parse(count, &weight))
		parser->buckets = weight_add(parser->buckets, weight);
	else
		chunk_skip(chunk, "of a histogram, negative or with no heading");
}

static void end_histogram(struct parser *parser, struct chunk *chunk)
{
	if (parser->in_histogram)
		block_weigh(&parser->block, chunk, parser->buckets);
	parser->in_histogram = false;
	parser->buckets = 0;
}

static void add_folded(struct parser *parser, struct chunk *chunk, struct line line)
{
	weight_t weight;

	block_drop(&parser->block, chunk);
	if (!weight_parse(line.count, &weight) || weight > WEIGHT_MAX)
		chunk_fail(chunk, LIMIT_COUNT_MESSAGE);
	else if (!folded_frames_parse(&parser->folded, line.text) ||
		 !tally_add(parser->block.tally, &parser->folded.path, parser->block.metric,
			    weight))
		chunk_fail(chunk, LIMIT_DEPTH_MESSAGE);
}

/* `key` is as for block_add_name(). */
static void read_line(struct parser *parser, struct chunk *chunk, struct span raw,
		      const struct fingerprint *key)
{
	struct block *block = &parser->block;
	struct line line = line_parse(raw);
	enum line_kind kind = kind_in(parser->file, line);

	if (kind != LINE_BUCKET && kind != LINE_STRAY)
		end_histogram(parser, chunk);

	switch (kind) {
	case LINE_FRAME:
		add_frame(block, chunk, raw, key);
		break;
	case LINE_WAKER:
	case LINE_TARGET:
		if (block->compat)
			add_frame(block, chunk, raw, key);
		else
			add_task(block, chunk, line);
		break;
	case LINE_COUNT:
		add_count(parser, chunk, raw, line);
		break;
	case LINE_HISTOGRAM:
		parser->in_histogram = true;
		break;
	case LINE_BUCKET:
		add_bucket(parser, chunk, line.count);
		break;
	case LINE_FOLDED:
		add_folded(parser, chunk, line);
		break;
	case LINE_BANNER:
	case LINE_STRAY:
		if (kind == LINE_BANNER)
			block_drop(block, chunk);
		if (parser->file->folded && block_is_count(span_last_word(raw)))
			chunk_skip(chunk, "of what reads as a message or a prompt");
		break;
	case LINE_BLANK:
	case LINE_FOLDED_OR_FRAME:
		break;
	}
}

static void read_blocks(struct parser *parser, struct chunk *chunk)
{
	struct block *block = &parser->block;

	frame_memo_begin(&block->frames, &chunk->lines);
	if (chunk->first)
		block_skip_title(chunk, true);
	for (struct span line; parser->in_histogram ? lines_next(&chunk->lines, &line) :
						      block_next_unknown(block, chunk, &line);)
		read_line(parser, chunk, line, parser->in_histogram ? NULL : &block->frames.missed);
}

/* These lines are long and seldom repeat, so looking them up would not pay. */
static void read_folded(struct parser *parser, struct chunk *chunk)
{
	for (struct span line; lines_next(&chunk->lines, &line);)
		read_line(parser, chunk, line, NULL);
}

static void parse(void *context, struct chunk *chunk)
{
	struct parser *parser = context;

	parser->folded.previous = SPAN("");
	(parser->file->folded ? read_folded : read_blocks)(parser, chunk);
	if (!chunk->paused)
		end_histogram(parser, chunk);
	block_end_chunk(&parser->block, chunk);
}

static bool read_file(struct load *load, struct input *in, struct error *error)
{
	static const struct chunk_reader reader = {
		.cut = cut_after_stack,
		.pause = pause_after_other,
		.parser_size = sizeof(struct parser),
		.open = open_parser,
		.close = close_parser,
		.parse = parse,
	};
	struct file file = { .load = load, .folded = is_folded(load->head) };

	file.opener_is_count = !file.folded && line_opener_is_count(load->head);

	if (memleak_wrote(load->head))
		return memleak_read(load, in, error);
	if (span_contains(load->head, " time (us) ")) /* In bcc's banner. */
		load_set_unit(load, "us");
	if (file.folded && looks_differential(load->head))
		report_remark(load->report,
			      "'%s' looks differential; only its last column is a count", in->name);
	return load_text(load, in, &reader, &file, false, error);
}

static enum fit probe(struct span head)
{
	/* With addresses, bcc's frames look like perf's. Its line for the comm does not. */
	if (span_contains(head, "\n    -          ") &&
	    (span_contains(head, "\n    0x") || span_contains(head, "\n    #")))
		return FIT_SURE;
	if (memleak_wrote(head) || span_contains(head, "- Distribution -"))
		return FIT_LIKELY;
	return block_is_in(head) || span_contains(head, " FUNCTION:NAME") ? FIT_WEAK : FIT_NONE;
}

const struct format blocks_format = {
	.names = "generic dtrace bcc",
	.description = "the output of DTrace or bcc",
	.probe = probe,
	.is_divisible = true,
	.read = read_file,
	.wanted = "stack with a count",
	.includes = &folded_format,
};
