/* json.c - the dumps in JSON: of `jcmd Thread.dump_to_file -format=json`, and of `py-spy dump -j`.
 *
 *	{"threadDump": {"time": "...", "threadContainers": [{"threads": [
 *		{"tid": "3", "name": "main", "state": "RUNNABLE",
 *		 "stack": ["Shop.main(Shop.java:5)"]}
 *
 *	[{"thread_name": "main", "active": true, "frames": [{"name": "f", "filename": "a.py"}]}]
 */

#include "common/io/json.h"
#include "common/base/limits.h"
#include "formats/dumps/java.h"

struct parser {
	struct dump dump;
	const struct layout *layout;
	struct json *json;
	size_t depth;
	struct buffer keys[2]; /* The latest in or above a thread, and the latest within a frame. */
	struct buffer name, file, line; /* Of a frame that is an object. */
};

struct layout {
	size_t thread_depth; /* How many brackets are open around a thread's keys. */
	const char *frames_key;
	void (*read_value)(struct parser *parser, struct span key, struct span text);
};

static void read_jcmd_value(struct parser *parser, struct span key, struct span text)
{
	struct dump *dump = &parser->dump;

	if (span_is(key, "time"))
		java_note_time(dump, text);
	else if (span_is(key, "name"))
		buffer_set(&dump->name, text);
	else if (span_is(key, "state"))
		buffer_set(&dump->state, text);
	else if (span_is(key, "tid"))
		dump->id = span_to_id(text);
}

static void read_py_spy_value(struct parser *parser, struct span key, struct span text)
{
	struct dump *dump = &parser->dump;

	if (span_is(key, "thread_name"))
		buffer_set(&dump->name, text);
	else if (span_is(key, "os_thread_id"))
		dump->id = span_to_id(text);
	else if (span_is(key, "active"))
		buffer_set(&dump->state, span_is(text, "true") ? SPAN("active") : SPAN("idle"));
	else if (span_is(key, "owns_gil") && span_is(text, "true"))
		buffer_add_string(&dump->state, "+gil");
}

static void read_frame_value(struct parser *parser, struct span key, struct span text)
{
	if (span_is(key, "name") && !span_starts(text, "0x"))
		buffer_set(&parser->name, text);
	else if (span_is(key, "filename"))
		buffer_set(&parser->file, text);
	else if (span_is(key, "line"))
		buffer_set(&parser->line, text);
}

/* A native frame has its library for a file, and no line. */
static void end_frame(struct parser *parser)
{
	bool has_line = span_to_id(buffer_span(&parser->line)) > 0;

	dump_add_frame(&parser->dump, buffer_span(&parser->name),
		       has_line ? SPAN("") : buffer_span(&parser->file));
	buffer_printf(&parser->file, ":%.*s", SPAN_ARG(buffer_span(&parser->line)));
	if (has_line)
		dump_place_frame(&parser->dump, buffer_span(&parser->file));
	parser->name.len = parser->file.len = parser->line.len = 0;
}

static bool on_token(void *context, enum json_token token, struct span text)
{
	struct parser *parser = context;
	struct dump *dump = &parser->dump;
	size_t thread = parser->layout->thread_depth, list = thread + 1, frame = thread + 2;
	size_t depth = token == JSON_OPEN ? ++parser->depth : parser->depth;
	struct span key = buffer_span(&parser->keys[0]);
	bool in_stack = dump->in_thread && span_is(key, parser->layout->frames_key);

	if (token == JSON_OPEN) {
		if (depth > LIMIT_NESTING)
			error_set(&dump->error, LIMIT_NESTING_MESSAGE);
		else if (depth == thread && span_is(text, "{"))
			dump_begin_thread(dump, SPAN(""), -1);
	} else if (token == JSON_CLOSE) {
		if (depth == frame && in_stack)
			end_frame(parser);
		else if (depth == thread)
			dump_end_thread(dump);
		parser->depth--;
	} else if (token == JSON_KEY) {
		buffer_set(&parser->keys[depth > thread], text);
	} else if (token == JSON_LITERAL && span_is(text, "null")) {
		return true;
	} else if (depth <= thread) {
		parser->layout->read_value(parser, key, text);
	} else if (depth == frame && in_stack) {
		read_frame_value(parser, buffer_span(&parser->keys[1]), text);
	} else if (depth == list && in_stack && !java_add_frame(dump, text, &parser->name)) {
		error_set(&dump->error, "'%.*s' is no Java frame", SPAN_ARG(text));
	}
	return !*dump->error.text;
}

static void parse(void *context, struct chunk *chunk)
{
	struct parser *parser = context;
	const char *cause = parser->dump.error.text;

	for (struct span line; lines_next(&chunk->lines, &line);) {
		if (!json_feed(parser->json, line)) {
			chunk_fail(chunk, *cause ? cause : "this is not valid JSON");
			return;
		}
	}
}

static bool read_file(const struct layout *layout, struct load *load, struct input *in,
		      struct error *error)
{
	struct parser parser = { .layout = layout };

	dump_open(&parser.dump, load);
	parser.json = json_new(on_token, &parser);

	bool ok = load_lines(load, in, parse, &parser, error);

	if (ok && parser.dump.in_thread)
		dump_add_gap(&parser.dump);
	if (ok && parser.depth)
		dump_report_cut(&parser.dump, in);
	if (!dump_close(&parser.dump) && ok)
		ok = error_set(error, "%s: %s", in->name, parser.dump.error.text);
	json_free(parser.json);
	buffer_release(&parser.keys[0]);
	buffer_release(&parser.keys[1]);
	buffer_release(&parser.name);
	buffer_release(&parser.file);
	buffer_release(&parser.line);
	return ok && dump_end_input(load, in, error);
}

/* Whether the text, but for its white space, starts so. */
static bool opens_with(struct span head, const char *start)
{
	for (size_t at = 0; *start && at < head.len; at++)
		if (!is_space(head.ptr[at]) && head.ptr[at] != *start++)
			return false;
	return !*start;
}

static enum fit probe_jcmd(struct span head)
{
	return opens_with(head, "{\"threadDump\":") ? FIT_CERTAIN : FIT_NONE;
}

static bool read_jcmd(struct load *load, struct input *in, struct error *error)
{
	return read_file(&(struct layout){ 6, "stack", read_jcmd_value }, load, in, error);
}

const struct format jcmd_json_format = {
	.names = "jcmd-json",
	.description = "a Java thread dump in JSON",
	.probe = probe_jcmd,
	.read = read_jcmd,
	DUMP_FORMAT,
};

static enum fit probe_py_spy(struct span head)
{
	return opens_with(head, "[{\"") && span_contains(head, "\"owns_gil\"") ? FIT_CERTAIN :
										 FIT_NONE;
}

static bool read_py_spy(struct load *load, struct input *in, struct error *error)
{
	return read_file(&(struct layout){ 2, "frames", read_py_spy_value }, load, in, error);
}

const struct format py_spy_json_format = {
	.names = "py-spy-json",
	.description = "py-spy's dump in JSON",
	.probe = probe_py_spy,
	.read = read_py_spy,
	DUMP_FORMAT,
};
