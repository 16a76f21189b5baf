#include "formats/dumps/text.h"

#define LONGEST_PREFIX 256
#define NO_BREAK_SPACE "\xc2\xa0"

struct parser {
	struct dump_text text;
	const struct dump_dialect *dialect;
	struct buffer prefix, respaced;
	bool after_blank;
	enum dump_line latest; /* What the last line was that was not blank. */
};

/* A dump that was copied from a web page has them for its indent. */
static struct span with_plain_spaces(struct span line, struct buffer *plain)
{
	if (!span_has(line, NO_BREAK_SPACE[0]))
		return line;
	for (plain->len = 0; line.len;) {
		size_t at = span_search(line, NO_BREAK_SPACE);

		buffer_add(plain, span_before(line, at));
		line = span_from(line, at);
		if (span_strip_prefix(&line, NO_BREAK_SPACE))
			buffer_add_byte(plain, ' ');
	}
	return span_trim_end(buffer_span(plain));
}

/* The numbers in a log's prefix change from line to line. */
static struct span without_prefix(struct span line, struct span prefix)
{
	struct span rest = line;

	while (prefix.len && rest.len) {
		size_t theirs = span_leading(prefix, is_digit), ours = span_leading(rest, is_digit);

		if (!theirs || !ours) {
			if (prefix.ptr[0] != rest.ptr[0])
				return line;
			theirs = ours = 1;
		}
		prefix = span_from(prefix, theirs);
		rest = span_from(rest, ours);
	}
	return span_trim(prefix).len ? line : rest;
}

static enum dump_line find_heading(struct parser *parser, struct span line)
{
	for (size_t at = 0; at < line.len && at < LONGEST_PREFIX; at++) {
		if (is_blank(line.ptr[at]) || (at && !is_blank(line.ptr[at - 1])))
			continue;
		parser->text.has_prefix = at > 0;

		enum dump_line kind = parser->dialect->read_heading(&parser->text,
								    span_from(line, at));

		if (kind != DUMP_FOREIGN) {
			dump_set(&parser->prefix, span_before(line, at));
			return kind;
		}
	}
	return DUMP_FOREIGN;
}

static enum dump_line read_line(struct parser *parser, struct span raw)
{
	struct span whole = with_plain_spaces(raw, &parser->respaced);
	struct span line = without_prefix(whole, buffer_span(&parser->prefix));
	struct dump *dump = &parser->text.dump;
	enum dump_line kind = DUMP_FOREIGN;

	if (line.len && dump->in_thread)
		kind = parser->dialect->read_line(&parser->text, line);
	if (line.len && kind == DUMP_FOREIGN) {
		if (parser->after_blank && !is_blank(line.ptr[0]))
			dump_end_thread(dump);
		kind = find_heading(parser, whole);
	}
	if (line.len)
		parser->latest = kind;
	parser->after_blank = !line.len;
	return kind;
}

static bool close_parser(struct parser *parser)
{
	buffer_release(&parser->prefix);
	buffer_release(&parser->respaced);
	buffer_release(&parser->text.scratch);
	return dump_close(&parser->text.dump);
}

enum fit dump_text_probe(const struct dump_dialect *dialect, struct span head)
{
	if (!span_contains(head, dialect->mark))
		return FIT_NONE;

	struct parser parser = { .dialect = dialect };
	const struct dump *dump = &parser.text.dump;
	struct lines lines;
	bool found = false;

	dump_open(&parser.text.dump, NULL);
	lines_init(&lines, head);
	for (struct span line; !found && lines_next(&lines, &line);) {
		read_line(&parser, line);
		found = dump->depth > (dump->is_echo ? 1 : 0) || (dump->threads && dump->state.len);
	}
	close_parser(&parser);
	return found ? FIT_SURE : FIT_NONE;
}

static void parse(void *context, struct chunk *chunk)
{
	struct parser *parser = context;
	const char *failure = parser->text.dump.error.text;

	for (struct span line; !*failure && lines_next(&chunk->lines, &line);)
		if (read_line(parser, line) == DUMP_BROKEN)
			chunk_skip(chunk, "of what starts as a frame but is none");
	if (*failure)
		chunk_fail(chunk, failure);
}

static void check_ending(struct parser *parser, const struct input *in)
{
	struct dump_text *text = &parser->text;
	bool within_stack = parser->latest == DUMP_UNFINISHED || parser->latest == DUMP_BROKEN ||
			    (text->awaited && !parser->after_blank);

	if (within_stack && text->dump.in_thread)
		dump_add_gap(&text->dump);
	if (within_stack || text->awaited || text->is_cut)
		dump_report_cut(&text->dump, in);
}

bool dump_text_read(const struct dump_dialect *dialect, struct load *load, struct input *in,
		    struct error *error)
{
	struct parser parser = { .dialect = dialect };
	const struct dump *dump = &parser.text.dump;

	dump_open(&parser.text.dump, load);

	bool ok = load_lines(load, in, parse, &parser, error);

	if (ok)
		check_ending(&parser, in);
	if (!close_parser(&parser) && ok)
		return error_set(error, "%s: %s", in->name, dump->error.text);
	if (ok && !dump->threads && ((struct dump_totals *)load->state)->threads)
		report_remark(load->report, "%s holds no thread dump", in->name);
	return ok;
}
