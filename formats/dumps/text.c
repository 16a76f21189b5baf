#include "formats/dumps/text.h"

#include "formats/dumps/logs/log.h"
#include "formats/dumps/logs/prefix.h"
#include "formats/dumps/logs/strays.h"

#define LONGEST_PREFIX 256

/* One of the programs that write to a log, known by the prefix of its lines. */
struct program {
	struct dump_text text;
	struct buffer prefix;
	bool repeats_prefix; /* The frames have it too, and not the heading alone. */
	bool after_blank, in_aside;
	enum dump_line latest; /* What the last line was that was not blank. */
};

struct parser {
	const struct dump_dialect *dialect;
	struct load *load; /* NULL for a probe, as are `in` and `chunk`. */
	const struct input *in;
	struct chunk *chunk;

	struct program *programs[LOG_MOST_PROGRAMS]; /* That of the latest line comes first. */
	size_t program_count;
	struct prefixes prefixes;
	struct dump_text trial; /* Tries a heading while its program is not yet known. */
	struct buffer message, unescaped;
	bool lacks_newline; /* The latest line has none. */
	bool found; /* A thread has been read that could be nothing else. */
	struct error error;
};

/* Reports a dump that breaks off, and marks the stack that lost its root by that. */
static void check_ending(struct parser *parser, struct program *program, bool lacks_newline)
{
	struct dump_text *text = &program->text;
	bool within_name = lacks_newline && text->name_may_go_on &&
			   (program->latest == DUMP_FOREIGN || dump_doubt_frame(&text->dump));
	bool within_stack = within_name || program->latest == DUMP_UNFINISHED ||
			    program->latest == DUMP_BROKEN ||
			    (text->awaited && !program->after_blank);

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

static void drop_oldest_program(struct parser *parser, bool lacks_newline)
{
	struct program *program = parser->programs[--parser->program_count];

	if (parser->load)
		check_ending(parser, program, lacks_newline);
	if (!close_text(&program->text))
		parser->error = program->text.dump.error;
	buffer_release(&program->prefix);
	free(program);
}

static struct program *bring_forward(struct parser *parser, size_t index)
{
	struct program *program = parser->programs[index];

	memmove(parser->programs + 1, parser->programs, index * sizeof(struct program *));
	return parser->programs[0] = program;
}

static struct program *add_program(struct parser *parser)
{
	struct program *program = alloc_zeroed(1, sizeof(*program));

	if (parser->program_count == LOG_MOST_PROGRAMS)
		drop_oldest_program(parser, false);
	dump_open(&program->text.dump, parser->load);
	parser->programs[parser->program_count++] = program;
	return bring_forward(parser, parser->program_count - 1);
}

/* Finds the program by the longest prefix, which it takes off the line. A line with none goes on
 * with the thread before it, unless that has a prefix on every line. */
static struct program *find_program(struct parser *parser, struct span *line, bool *has_prefix)
{
	size_t count = parser->program_count, best = count, longest = 0;
	struct span whole = *line;

	for (size_t i = 0; i < count; i++) {
		struct span prefix = buffer_span(&parser->programs[i]->prefix), rest = whole;
		size_t len = span_trim_end(prefix).len;
		bool matches = (best == count || len > longest) &&
			       prefixes_strip(&parser->prefixes, &rest, prefix);

		if (matches ||
		    (best == count && !parser->programs[i]->repeats_prefix && (!i || !len))) {
			best = i;
			longest = matches ? len : 0;
			*line = rest;
		}
	}
	*has_prefix = longest > 0;
	return best < count ? bring_forward(parser, best) : add_program(parser);
}

/* A heading with a new prefix is another program's, unless the frames before it came with none. */
static struct program *program_for_heading(struct parser *parser, struct program *program)
{
	return program->text.dump.depth && !program->repeats_prefix ? program : add_program(parser);
}

/* The first heading with a prefix shows what the log's prefixes are like. */
static void note_prefix(struct parser *parser, struct span prefix)
{
	if (!parser->chunk || parser->prefixes.model.len)
		return;
	buffer_set(&parser->prefixes.model, span_trim(prefix).len ? prefix : SPAN(""));
	prefixes_preview(&parser->prefixes, parser->in->head);
}

/* `expected` is where the line starts, after the program's prefix. */
static bool read_heading(struct parser *parser, struct program *program, struct span line,
			 size_t expected)
{
	for (size_t at = 0; at < line.len && at < LONGEST_PREFIX; at++) {
		if (is_blank(line.ptr[at]) || (at && !is_blank(line.ptr[at - 1])))
			continue;

		struct dump_text *text = at == expected ? &program->text : &parser->trial;
		struct span heading = span_from(line, at);

		text->has_prefix = at > 0;

		enum dump_line kind = parser->dialect->read_heading(text, heading);

		if (kind == DUMP_FOREIGN)
			continue;
		if (text == &parser->trial) {
			program = program_for_heading(parser, program);
			program->text.has_prefix = at > 0;
			if (text->dump.time != SAMPLE_NO_TIME)
				program->text.dump.time = text->dump.time;
			close_text(text);
			*text = (struct dump_text){ 0 };
			dump_open(&text->dump, NULL);
			kind = parser->dialect->read_heading(&program->text, heading);
		}
		buffer_set(&program->prefix, span_before(line, at));
		note_prefix(parser, span_before(line, at));
		program->repeats_prefix = program->after_blank = program->in_aside = false;
		program->latest = kind;
		return true;
	}
	return false;
}

/* Frames after an unknown heading, or after an exception, must not join the thread before. */
static void note_stray(struct parser *parser, struct program *program, struct span line)
{
	enum stray stray = stray_classify(line);

	if (stray == STRAY_FOLDED && parser->load->options->format)
		chunk_skip(parser->chunk, "of folded stacks");
	else if (stray == STRAY_FOLDED)
		error_set(&parser->error,
			  "folded stacks stand beside a thread dump; put them in two files, or "
			  "choose one with --input-format");
	if (stray == STRAY_HEADING || stray == STRAY_ASIDE) {
		program->in_aside = stray == STRAY_ASIDE && !program->text.dump.in_thread;
		dump_end_thread(&program->text.dump);
	}
	if (stray == STRAY_HEADING || (stray == STRAY_FRAME && !program->in_aside))
		chunk_skip(parser->chunk,
			   "of threads or frames in a form or a place that is not known");
}

static void read_line(struct parser *parser, struct span whole)
{
	struct span line = whole;
	bool has_prefix;
	struct program *program = find_program(parser, &line, &has_prefix);
	struct dump *dump = &program->text.dump;
	bool after_blank = program->after_blank;

	program->after_blank = !line.len;
	program->text.name_may_go_on = false;
	if (!line.len)
		return;
	program->latest = dump->in_thread ? parser->dialect->read_line(&program->text, line) :
					    DUMP_FOREIGN;
	if (program->latest != DUMP_FOREIGN) {
		program->repeats_prefix |= has_prefix;
		program->in_aside = program->latest == DUMP_ASIDE;
		if (program->in_aside)
			dump_end_thread(dump);
		if (program->latest == DUMP_BROKEN && parser->chunk)
			chunk_skip(parser->chunk, "of what starts as a frame but is none");
	} else {
		if (after_blank && !is_blank(line.ptr[0])) {
			dump_end_thread(dump);
			program->in_aside = false;
		}
		if (!read_heading(parser, program, whole, whole.len - span_trim_start(line).len) &&
		    parser->load)
			note_stray(parser, program, line);
	}
	dump = &parser->programs[0]->text.dump;
	parser->found |= dump->depth > (dump->is_echo ? 1 : 0) ||
			 (dump->threads && dump->state.len);
	if (*dump->error.text)
		parser->error = dump->error;
}

/* A log's record of several lines ends with a whole thread, as if a blank line followed. */
static void read_record(struct parser *parser, struct span text)
{
	struct lines lines;

	lines_init(&lines, text);
	for (struct span line; lines_next(&lines, &line);)
		read_line(parser, line);
	if (lines.number > 1 && parser->programs[0]->latest != DUMP_UNFINISHED)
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

		prefixes_study(&parser->prefixes, line);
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
	while (parser->program_count)
		drop_oldest_program(parser, parser->lacks_newline && parser->program_count == 1);
	close_text(&parser->trial);
	buffer_release(&parser->prefixes.model);
	buffer_release(&parser->message);
	buffer_release(&parser->unescaped);
	return !*parser->error.text;
}

enum fit dump_text_probe(const struct dump_dialect *dialect, struct span head)
{
	if (!span_any(span_contains, head, dialect->marks))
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
