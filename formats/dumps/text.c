#include "formats/dumps/text.h"

#include "formats/dumps/logs/log.h"
#include "formats/dumps/logs/strays.h"

#define LONGEST_PREFIX 256
#define MOST_WRITERS 64 /* docs/limits.md states it. */

/* One of the programs that write to a log, known by the prefix of its lines. */
struct writer {
	struct dump_text text;
	struct buffer prefix;
	bool repeats_prefix; /* Not only the thread's heading has it. */
	bool after_blank, in_aside;
	enum dump_line latest; /* What the last line was that was not blank. */
};

struct parser {
	const struct dump_dialect *dialect;
	struct load *load; /* NULL for a probe, and so are the next two. */
	const struct input *in;
	struct chunk *chunk;

	struct writer *writers[MOST_WRITERS]; /* That of the latest line comes first. */
	size_t writer_count;
	struct dump_text trial; /* Tries a heading while its writer is not yet known. */
	struct buffer message, unescaped;
	bool lacks_newline; /* The latest line does. */
	bool found; /* A thread that is sure to be one. */
	struct error error;
};

static void check_ending(struct parser *parser, struct writer *writer, bool lacks_newline)
{
	struct dump_text *text = &writer->text;
	bool within_name = lacks_newline && text->name_may_go_on &&
			   (writer->latest == DUMP_FOREIGN || dump_doubt_frame(&text->dump));
	bool within_stack = within_name || writer->latest == DUMP_UNFINISHED ||
			    writer->latest == DUMP_BROKEN ||
			    (text->awaited && !writer->after_blank);

	if (within_stack && text->dump.in_thread)
		dump_add_gap(&text->dump);
	if (within_stack || text->awaited || text->is_cut)
		dump_report_cut(&text->dump, parser->in);
}

static bool close_text(struct dump_text *text)
{
	buffer_release(&text->scratch);
	return dump_close(&text->dump);
}

static void drop_oldest_writer(struct parser *parser, bool lacks_newline)
{
	struct writer *writer = parser->writers[--parser->writer_count];

	if (parser->load)
		check_ending(parser, writer, lacks_newline);
	if (!close_text(&writer->text))
		parser->error = writer->text.dump.error;
	buffer_release(&writer->prefix);
	free(writer);
}

static struct writer *bring_forward(struct parser *parser, size_t index)
{
	struct writer *writer = parser->writers[index];

	memmove(parser->writers + 1, parser->writers, index * sizeof(struct writer *));
	return parser->writers[0] = writer;
}

static struct writer *add_writer(struct parser *parser)
{
	struct writer *writer = alloc_zeroed(1, sizeof(*writer));

	if (parser->writer_count == MOST_WRITERS)
		drop_oldest_writer(parser, false);
	dump_open(&writer->text.dump, parser->load);
	parser->writers[parser->writer_count++] = writer;
	return bring_forward(parser, parser->writer_count - 1);
}

/* Finds the writer by the longest prefix, which it takes off the line. A line with none goes on
 * with the thread before it, unless that has a prefix on every line. */
static struct writer *find_writer(struct parser *parser, struct span *line, bool *has_prefix)
{
	size_t count = parser->writer_count, best = count, longest = 0;
	struct span whole = *line;

	for (size_t i = 0; i < count; i++) {
		struct span prefix = buffer_span(&parser->writers[i]->prefix), rest = whole;
		size_t len = span_trim_end(prefix).len;
		bool matches = (best == count || len > longest) && log_strip_prefix(&rest, prefix);

		if (matches ||
		    (best == count && !parser->writers[i]->repeats_prefix && (!i || !len))) {
			best = i;
			longest = matches ? len : 0;
			*line = rest;
		}
	}
	*has_prefix = longest > 0;
	return best < count ? bring_forward(parser, best) : add_writer(parser);
}

/* A heading with a new prefix is another writer's, unless the frames before it came with none. */
static struct writer *writer_for_heading(struct parser *parser, struct writer *writer)
{
	return writer->text.dump.depth && !writer->repeats_prefix ? writer : add_writer(parser);
}

/* `expected` is where the line starts, after the writer's prefix. */
static bool read_heading(struct parser *parser, struct writer *writer, struct span line,
			 size_t expected)
{
	for (size_t at = 0; at < line.len && at < LONGEST_PREFIX; at++) {
		if (is_blank(line.ptr[at]) || (at && !is_blank(line.ptr[at - 1])))
			continue;

		struct dump_text *text = at == expected ? &writer->text : &parser->trial;
		struct span heading = span_from(line, at);

		text->has_prefix = at > 0;

		enum dump_line kind = parser->dialect->read_heading(text, heading);

		if (kind == DUMP_FOREIGN)
			continue;
		if (text == &parser->trial) {
			writer = writer_for_heading(parser, writer);
			writer->text.has_prefix = at > 0;
			if (text->dump.time != SAMPLE_NO_TIME)
				writer->text.dump.time = text->dump.time;
			close_text(text);
			*text = (struct dump_text){ 0 };
			dump_open(&text->dump, NULL);
			kind = parser->dialect->read_heading(&writer->text, heading);
		}
		dump_set(&writer->prefix, span_before(line, at));
		writer->repeats_prefix = writer->after_blank = writer->in_aside = false;
		writer->latest = kind;
		return true;
	}
	return false;
}

/* Frames after an unknown heading, or after an exception, must not join the thread before. */
static void note_stray(struct parser *parser, struct writer *writer, struct span line)
{
	enum stray stray = stray_classify(line);

	if (stray == STRAY_FOLDED && parser->load->options->format)
		chunk_skip(parser->chunk, "of folded stacks");
	else if (stray == STRAY_FOLDED)
		error_set(&parser->error,
			  "folded stacks stand beside a thread dump; put them in two files, or "
			  "choose one with --input-format");
	if (stray == STRAY_HEADING || stray == STRAY_ASIDE) {
		writer->in_aside = stray == STRAY_ASIDE && !writer->text.dump.in_thread;
		dump_end_thread(&writer->text.dump);
	}
	if (stray == STRAY_HEADING || (stray == STRAY_FRAME && !writer->in_aside))
		chunk_skip(parser->chunk,
			   "of threads or frames in a form or a place that is not known");
}

static void read_line(struct parser *parser, struct span whole)
{
	struct span line = whole;
	bool has_prefix;
	struct writer *writer = find_writer(parser, &line, &has_prefix);
	struct dump *dump = &writer->text.dump;
	bool after_blank = writer->after_blank;
	bool awaits_first_frame = writer->latest == DUMP_UNFINISHED && !dump->depth && !after_blank;
	uint64_t threads = dump->threads;

	writer->after_blank = !line.len;
	writer->text.name_may_go_on = false;
	if (!line.len)
		return;
	writer->latest = dump->in_thread ? parser->dialect->read_line(&writer->text, line) :
					   DUMP_FOREIGN;
	if (writer->latest != DUMP_FOREIGN) {
		writer->repeats_prefix |= has_prefix;
		writer->in_aside = writer->latest == DUMP_ASIDE;
		if (writer->in_aside)
			dump_end_thread(dump);
		if (writer->latest == DUMP_BROKEN && parser->chunk)
			chunk_skip(parser->chunk, "of what starts as a frame but is none");
	} else {
		if (after_blank && !is_blank(line.ptr[0])) {
			dump_end_thread(dump);
			writer->in_aside = false;
		}
		if (!read_heading(parser, writer, whole, whole.len - span_trim_start(line).len) &&
		    parser->load)
			note_stray(parser, writer, line);
		if (has_prefix && awaits_first_frame && dump->threads > threads)
			dump_remark(
				dump,
				"a thread breaks off at its heading: if the log mixes programs whose prefixes differ only in a number, part them first");
	}
	dump = &parser->writers[0]->text.dump;
	parser->found |= dump->depth > (dump->is_echo ? 1 : 0) ||
			 (dump->threads && dump->state.len);
	if (*dump->error.text)
		parser->error = dump->error;
}

/* A record of several lines holds its last thread whole. */
static void read_record(struct parser *parser, struct span text)
{
	struct lines lines;

	lines_init(&lines, text);
	for (struct span line; lines_next(&lines, &line);)
		read_line(parser, line);
	if (lines.number > 1 && parser->writers[0]->latest != DUMP_UNFINISHED)
		read_line(parser, SPAN(""));
}

/* gdb shows strings too, but in lines that have a frame's number or an indent. */
static bool may_be_record(struct span line)
{
	return span_contains(line, "\\n") && !is_blank(line.ptr[0]) &&
	       stray_classify(span_before(line, span_find(line, '"'))) != STRAY_FRAME &&
	       line.ptr[0] != '#';
}

static void read_lines(struct parser *parser, struct lines *lines)
{
	for (struct span line; !*parser->error.text && (parser->load || !parser->found) &&
			       lines_next(lines, &line);) {
		struct span rest = line;
		bool has_message = false;

		if (may_be_record(line))
			for (; log_take_message(&rest, &parser->message); has_message = true)
				read_record(parser, buffer_span(&parser->message));
		if (!has_message && line.len)
			read_record(parser, log_unescape(line, &parser->unescaped));
		else if (!has_message)
			read_line(parser, line);
		parser->lacks_newline = !has_message && lines->start > lines->text.len;
	}
}

static bool close_parser(struct parser *parser)
{
	while (parser->writer_count)
		drop_oldest_writer(parser, parser->lacks_newline && parser->writer_count == 1);
	close_text(&parser->trial);
	buffer_release(&parser->message);
	buffer_release(&parser->unescaped);
	return !*parser->error.text;
}

enum fit dump_text_probe(const struct dump_dialect *dialect, struct span head)
{
	const char *const *mark = dialect->marks;

	while (*mark && !span_contains(head, *mark))
		mark++;
	if (!*mark)
		return FIT_NONE;

	struct parser parser = { .dialect = dialect };
	struct lines lines;

	dump_open(&parser.trial.dump, NULL);
	lines_init(&lines, head);
	read_lines(&parser, &lines);
	close_parser(&parser);
	return parser.found ? FIT_SURE : FIT_NONE;
}

static void parse(void *context, struct chunk *chunk)
{
	struct parser *parser = context;

	parser->chunk = chunk;
	read_lines(parser, &chunk->lines);
	if (*parser->error.text)
		chunk_fail(chunk, parser->error.text);
}

bool dump_text_read(const struct dump_dialect *dialect, struct load *load, struct input *in,
		    struct error *error)
{
	struct parser parser = { .dialect = dialect, .load = load, .in = in };

	dump_open(&parser.trial.dump, NULL);

	bool ok = load_lines(load, in, parse, &parser, error);

	if (!ok)
		parser.load = NULL; /* The text has not ended, so its ending says nothing. */
	if (!close_parser(&parser) && ok)
		return error_set(error, "%s: %s", in->name, parser.error.text);
	return ok && dump_end_input(load, in, error);
}
