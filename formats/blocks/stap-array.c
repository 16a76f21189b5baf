#include "formats/blocks/stap-array.h"

#include "common/base/limits.h"
#include "formats/blocks/block.h"
#include "formats/blocks/stap-frame.h"
#include "formats/shared/stray-lines.h"

/* The parts of a key, in the order in which they make a stack from its leaf to its root. */
enum part { PART_KERNEL_STACK, PART_STACK, PART_PLAIN, PARTS };

struct file {
	const struct load *load;
	struct span array;
};

struct parser {
	const struct file *file;
	struct block block;
	struct buffer text; /* The open entry's key so far. */
	size_t key_line; /* Where that starts, or 0 between entries. */
	struct path parts[PARTS];
};

/* Takes `name[` off a line that opens an entry, and returns the name; else empty. */
static struct span take_name(struct span *line)
{
	struct span rest = *line, name = span_take(&rest, is_word);

	if (name.len == 0 || !span_strip_prefix(&rest, "[") || rest.len == 0 ||
	    !(rest.ptr[0] == '"' || rest.ptr[0] == '-' || is_digit(rest.ptr[0])))
		return SPAN("");
	*line = rest;
	return name;
}

/* Takes the value off a line that closes an entry. That of statistics is their sum. */
static bool take_value(struct span *line, struct span *value)
{
	size_t bracket = span_find_last(*line, ']');
	struct span rest = span_from(*line, bracket);

	if (span_starts(rest, "] @count="))
		span_split_at(&rest, "@sum=");
	else if (!span_strip_prefix(&rest, "]="))
		return false;
	*value = span_take_word(&rest);
	line->len = bracket;
	return true;
}

/* Every printer of backtraces writes an address or an offset. */
static bool is_stack(struct span text)
{
	return span_contains(text, "+0x") || span_starts(span_trim_start(text), "0x") ||
	       span_contains(text, "\"0x") || span_contains(text, "\" 0x");
}

struct span stap_array_in(struct span head)
{
	while (head.len) {
		struct span line = stray_without_interrupts(span_split(&head, '\n'));
		struct span name = take_name(&line);

		if (name.len && span_has(line, '"') && is_stack(line))
			return name;
	}
	return SPAN("");
}

/* Takes a number or a string off the key. SystemTap leaves a quote within a string as it is. */
static struct span take_part(struct span *key)
{
	if (!span_strip_prefix(key, "\""))
		return span_split(key, ',');

	struct span part = span_until(*key, "\",");

	*key = span_from(*key, part.len);
	if (!span_strip_prefix(key, "\","))
		span_strip_suffix(&part, "\"");
	return part;
}

static struct span take_line(struct span *stack)
{
	size_t end = 0;

	while (end < stack->len && stack->ptr[end] != '\n' &&
	       !span_starts(span_from(*stack, end), "\\n"))
		end++;

	struct span line = span_before(*stack, end);

	*stack = span_from(*stack, end);
	if (!span_strip_prefix(stack, "\n"))
		span_strip_prefix(stack, "\\n");
	return span_trim(line);
}

static uint32_t name_id(struct block *block, struct span text, bool is_frame)
{
	if (is_frame)
		(block->compat ? stap_frame_perl_name : stap_frame_name)(text, &block->line);
	else
		line_frames_add_name(&block->line, text);
	return line_frames_take(&block->line);
}

static void add_part(struct parser *parser, struct span text)
{
	bool kernel = span_contains(text, "[kernel]") ||
		      span_starts(span_trim_start(text), "0xffff");
	enum part part = !is_stack(text) ? PART_PLAIN : kernel ? PART_KERNEL_STACK : PART_STACK;

	while (text.len) {
		struct span line = take_line(&text);

		if (line.len)
			path_push(&parser->parts[part],
				  name_id(&parser->block, line, part != PART_PLAIN));
	}
}

static void add_entry(struct parser *parser, struct chunk *chunk, struct span value)
{
	int64_t count = span_to_id(value);

	if (count < 0) {
		chunk_skip(chunk, "with a value that is negative or no number");
		return;
	}
	for (struct span key = buffer_span(&parser->text); key.len;)
		add_part(parser, take_part(&key));
	path_reverse(&parser->parts[PART_PLAIN], 0);
	for (struct path *part = parser->parts; part < parser->parts + PARTS; part++) {
		path_append(&parser->block.path, part->frames, part->depth);
		part->depth = 0;
	}
	block_weigh(&parser->block, chunk, weight_of((uint64_t)count));
}

/* `end` is the first line that is no part of the entry. */
static void drop_entry(struct parser *parser, struct chunk *chunk, size_t end)
{
	if (parser->key_line)
		chunk_skip_from(chunk, parser->key_line, end - parser->key_line,
				"of an entry that is cut short before its value");
	parser->key_line = 0;
}

static void read_line(struct parser *parser, struct chunk *chunk, struct span line)
{
	struct span name = take_name(&line), value = SPAN("");

	if (name.len) {
		drop_entry(parser, chunk, chunk->lines.number);
		parser->text.len = 0;
		if (span_equal(name, parser->file->array))
			parser->key_line = chunk->lines.number;
	} else if (line.len == 0 || stray_line_is(line)) {
		return;
	}
	if (!parser->key_line) {
		chunk_skip(chunk, "outside the first array that has stacks");
		return;
	}

	bool closes = take_value(&line, &value);

	buffer_add(&parser->text, line);
	if (closes) {
		add_entry(parser, chunk, value);
		parser->key_line = 0;
	} else if (parser->text.len < LIMIT_TEXT) {
		buffer_add_byte(&parser->text, '\n');
	} else {
		chunk_fail(chunk, "a key is longer than the limit of 128 MiB");
	}
}

static void parse(void *parser, struct chunk *chunk)
{
	for (struct span line; lines_next(&chunk->lines, &line);)
		read_line(parser, chunk, stray_without_interrupts(line));
	if (!chunk->paused)
		drop_entry(parser, chunk, chunk->lines.number + 1);
}

static size_t cut_before_entry(void *file, struct span text)
{
	struct span line;

	for (size_t start = text.len; lines_previous(text, &start, &line, NULL);)
		if (take_name(&line).len)
			return start;
	return 0;
}

static void open_parser(void *memory, void *file)
{
	struct parser *parser = memory;

	parser->file = file;
	block_open(&parser->block, parser->file->load);
}

static void close_parser(void *context)
{
	struct parser *parser = context;

	block_close(&parser->block);
	buffer_release(&parser->text);
	for (size_t i = 0; i < PARTS; i++)
		path_release(&parser->parts[i]);
}

bool stap_array_read(struct load *load, struct input *in, struct error *error)
{
	static const struct chunk_reader reader = {
		.cut = cut_before_entry,
		.pause = chunks_cut_at_line,
		.parser_size = sizeof(struct parser),
		.open = open_parser,
		.close = close_parser,
		.parse = parse,
	};
	struct file file = { load, stap_array_in(load->head) };

	return load_text(load, in, &reader, &file, false, error);
}
