/* json.c - reads the output of `bpftrace -f json`. This lies at each depth of a message:
 *
 *	{"type": "stats", "data": {"@ns": {"KEY": {"count": 2, "total": 14}}}}
 *	{"type": "hist",  "data": {"@ns": {"KEY": [{"min": 4, "count": 1}]}}}
 *	 message                   data    map     value and bucket
 *
 * A map is known by its '@', so the order of "type" and "data" does not matter. */

#include "common/io/json.h"
#include "common/base/limits.h"
#include "formats/bpftrace/entry.h"
#include "formats/bpftrace/json-key.h"
#include "formats/bpftrace/printed.h"
#include "formats/shared/stray-lines.h"

#define MALFORMED "from where the JSON is malformed or cut short"

enum depth { OUTSIDE, IN_MESSAGE, IN_DATA, IN_MAP, IN_VALUE, IN_BUCKET };

/* What the next scalar is. */
enum field { FIELD_OTHER, FIELD_WEIGHT, FIELD_LOST_EVENTS };

struct parser {
	struct capture *capture;
	struct chunk *chunk;
	struct json *json;
	bool mid_line, skips_line;

	unsigned depth;
	enum field field;
	struct buffer map; /* With its '@'. Empty outside a map. */
	bool in_entry;
	struct entry entry;
	struct value value;
	struct json_keys keys;
};

/* Every frame has a newline before it and one after it. */
static void read_key(struct entry *entry, struct span key)
{
	for (bool first = true, last = false; !last; first = false) {
		size_t left = key.len;
		struct span line = span_split(&key, '\n');

		last = line.len == left;
		if (first || last || entry_is_plain(entry, line))
			entry_add_plain(entry, line, !last);
		else if (line.len)
			entry_add_frame(entry, line);
	}
}

static struct span map_name(const struct parser *parser)
{
	return span_from(buffer_span(&parser->map), strlen("@"));
}

static void begin_entry(struct parser *parser, struct span key)
{
	entry_begin(&parser->entry, map_name(parser));
	read_key(&parser->entry, json_keys_restore(&parser->keys, key));
	parser->in_entry = true;
	parser->value = (struct value){ 0 };
}

static void on_key(struct parser *parser, struct span key)
{
	parser->field = FIELD_OTHER;
	if (parser->depth <= IN_DATA)
		parser->map.len = 0;
	if (parser->depth == IN_DATA && span_starts(key, "@")) {
		buffer_add(&parser->map, key);
	} else if (parser->depth == IN_DATA && span_is(key, "events")) {
		parser->field = FIELD_LOST_EVENTS;
	} else if (parser->depth == IN_MAP && parser->map.len) {
		begin_entry(parser, key);
		parser->field = FIELD_WEIGHT;
	} else if ((parser->depth == IN_VALUE && span_is(key, "total")) ||
		   (parser->depth == IN_BUCKET && span_is(key, "count"))) {
		parser->field = FIELD_WEIGHT;
	}
}

/* After any scalar, object or array. */
static void on_value_end(struct parser *parser)
{
	parser->field = FIELD_OTHER;
	if (parser->in_entry && parser->depth == IN_MAP) {
		entry_end(&parser->entry, parser->chunk, parser->chunk->lines.number,
			  parser->value);
		parser->in_entry = false;
	}
}

static void on_number(struct parser *parser, struct span number)
{
	uint64_t events;

	if (parser->field == FIELD_WEIGHT)
		value_add(&parser->value, number);
	else if (parser->field == FIELD_LOST_EVENTS && span_to_decimal(number, &events))
		parser->capture->lost_events += events;
	else if (parser->depth == IN_DATA && parser->map.len)
		maps_note(&parser->capture->maps, map_name(parser), KEY_PLAIN,
			  chunk_position(parser->chunk));
}

static bool on_token(void *context, enum json_token token, struct span text)
{
	struct parser *parser = context;

	if (token == JSON_KEY) {
		on_key(parser, text);
	} else if (token == JSON_OPEN) {
		parser->field = FIELD_OTHER;
		if (++parser->depth > LIMIT_NESTING)
			chunk_fail(parser->chunk, LIMIT_NESTING_MESSAGE);
	} else {
		if (token == JSON_STRING && parser->map.len == 0)
			printed_read(&parser->entry, parser->chunk, text);
		/* From 0.24 on, an integer that a double cannot hold is quoted. */
		if (token == JSON_NUMBER || token == JSON_STRING)
			on_number(parser, text);
		if (token == JSON_CLOSE && --parser->depth == OUTSIDE)
			parser->capture->attached = true;
		on_value_end(parser);
	}
	return parser->depth <= LIMIT_NESTING;
}

static void start_afresh(struct parser *parser)
{
	json_free(parser->json);
	parser->json = json_new(on_token, parser);
	parser->depth = OUTSIDE;
	parser->field = FIELD_OTHER;
	parser->in_entry = false;
}

/* Lines that are no JSON, such as bpftrace's errors, may stand between the messages. */
static struct span start_line(struct parser *parser, struct span line)
{
	line = span_trim_start(stray_without_interrupts(line_tidy(line)));
	parser->skips_line = parser->depth == OUTSIDE && !span_starts(line, "{");
	/* A chunk may end at the first quote, so nothing after that must matter. */
	if (parser->skips_line && line.len &&
	    !stray_line_is(span_before(line, span_find(line, '"'))))
		chunk_skip(parser->chunk, "of text that is not JSON");
	return line;
}

static void feed(struct parser *parser, struct span text)
{
	if (parser->skips_line || json_feed(parser->json, text))
		return;
	if (parser->depth <= LIMIT_NESTING)
		chunk_skip(parser->chunk, MALFORMED);
	parser->skips_line = true;
	start_afresh(parser);
}

/* A chunk may start and end within a line, so the lines are counted here. */
static void parse(void *context, struct chunk *chunk)
{
	struct parser *parser = context;

	parser->chunk = chunk;
	for (struct span rest = chunk->lines.text; rest.len;) {
		size_t left = rest.len;
		struct span piece = span_split(&rest, '\n');

		chunk->lines.number++;
		feed(parser, parser->mid_line ? piece : start_line(parser, piece));
		parser->mid_line = piece.len == left;
		if (!parser->mid_line)
			feed(parser, SPAN("\n"));
	}
	if (chunk->last && parser->depth != OUTSIDE)
		chunk_skip_from(chunk,
				chunk->lines.number + (parser->mid_line && !chunk->lines.number), 1,
				MALFORMED);
	if (chunk->lines.number)
		chunk->lines.number -= parser->mid_line;
}

/* Never within a string, since the parser would scan its start again for each further piece. That
 * also puts a key under the limit for a record. */
static size_t cut_after_quote(void *capture, struct span text)
{
	for (size_t at = text.len; at-- > 1;)
		if (text.ptr[at] == '\n' || (text.ptr[at] == '"' && text.ptr[at - 1] != '\\'))
			return at + 1;
	return 0;
}

static void open_parser(void *memory, void *capture)
{
	struct parser *parser = memory;

	parser->capture = capture;
	entry_open(&parser->entry, capture, true);
	start_afresh(parser);
}

static void close_parser(void *context)
{
	struct parser *parser = context;

	json_free(parser->json);
	entry_close(&parser->entry);
	buffer_release(&parser->map);
	json_keys_release(&parser->keys);
}

const struct chunk_reader json_reader = {
	.cut = cut_after_quote,
	.parser_size = sizeof(struct parser),
	.open = open_parser,
	.close = close_parser,
	.parse = parse,
};
