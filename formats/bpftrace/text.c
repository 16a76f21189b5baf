#include "formats/bpftrace/text.h"

#include "common/base/limits.h"
#include "formats/bpftrace/entry.h"
#include "formats/bpftrace/printed.h"
#include "formats/shared/stray-lines.h"

enum place { BETWEEN_ENTRIES, IN_KEY, IN_HISTOGRAM, IN_PRINTED_STACK, IN_VALUE_STACK };

struct parser {
	struct capture *capture;
	struct entry entry;
	enum place place;
	size_t key_line, value_line;
	struct value buckets;
};

bool text_is_banner(struct span line)
{
	return (span_starts(line, "Attaching ") || span_starts(line, "Attached ")) &&
	       span_contains(line, " probe");
}

/* Takes `@name` and the sign after it off the line: `[` opens a key, and `:` a keyless value. */
static bool take_map(struct span *line, struct span *map, const char *sign)
{
	struct span rest = span_trim_start(*line);

	if (!span_strip_prefix(&rest, "@"))
		return false;
	*map = span_take(&rest, is_word);
	if (!span_strip_prefix(&rest, sign))
		return false;
	*line = rest;
	return true;
}

/* The last thing on the line is a comma, a record's `.field =` or a tuple's opening. */
static bool ends_before_stack(struct span line)
{
	return span_ends(line, ",") || span_ends(line, " =") || span_ends(line, "(");
}

/* Takes `]: value` off a line that closes a key. A comm may hold `]: ` too, so it is the last one,
 * and none on a line that a stack follows. */
static bool take_value(struct span *text, struct span *value)
{
	if (ends_before_stack(*text))
		return false;
	for (size_t at = text->len; at-- > 1;) {
		if (text->ptr[at] != ':' || text->ptr[at - 1] != ']' ||
		    (at + 1 < text->len && !is_blank(text->ptr[at + 1])))
			continue;
		*value = span_trim_start(span_from(*text, at + 1));
		text->len = at - 1;
		return true;
	}
	return false;
}

/* A map that is printed after a printf() with no newline starts within the line. */
static bool take_late_opening(struct span *line, struct span *map)
{
	struct span rest = *line, value;

	while (!take_map(&rest, map, "[")) {
		if (rest.len == 0)
			return false;
		rest = span_from(rest, 1);
		rest = span_from(rest, span_find(rest, '@'));
	}
	*line = rest;
	return rest.len == 0 || ends_before_stack(rest) || take_value(&rest, &value);
}

bool text_opens_entry(struct span line)
{
	struct span map;

	line = stray_without_interrupts(line);
	return take_map(&line, &map, "[") ?
		       line.len == 0 || ends_before_stack(line) || span_contains(line, "]:") :
		       take_late_opening(&line, &map) && line.len == 0;
}

static bool parse_integer(struct span text, uint64_t *number)
{
	bool negative = span_strip_prefix(&text, "-");

	if (!span_to_decimal(text, number))
		return false;
	*number = negative ? -*number : *number;
	return true;
}

bool text_take_entry(struct span *rest, struct printed_entry *entry)
{
	for (const char *key = NULL; rest->len;) {
		struct span line = span_split(rest, '\n'), map, value;

		if (take_map(&line, &map, ": ") && parse_integer(line, &entry->value)) {
			*entry = (struct printed_entry){ map, SPAN(""), entry->value };
			return true;
		}
		if (take_map(&line, &map, "[")) {
			entry->map = map;
			key = line.ptr;
		}
		if (key && take_value(&line, &value) && parse_integer(value, &entry->value)) {
			entry->key = (struct span){ key, (size_t)(line.ptr + line.len - key) };
			return true;
		}
	}
	return false;
}

/* `7`, `count 2, average 7, total 14` or `{ .count = 2, .average = 7, .total = 14 }`. */
static struct value parse_value(struct span text)
{
	struct value value = { 0 };

	if (span_contains(text, "average") && span_contains(text, "total")) {
		span_strip_suffix(&text, "}");
		text = span_last_word(span_trim_end(text));
	}
	value_add(&value, text);
	return value;
}

static void read_plain(struct parser *parser, struct chunk *chunk, struct span text)
{
	struct span value;
	bool closes = take_value(&text, &value);

	entry_add_plain(&parser->entry, text, !closes);
	if (!closes)
		return;
	parser->value_line = chunk->lines.number;
	parser->buckets = (struct value){ 0 };
	parser->place = value.len ? BETWEEN_ENTRIES : IN_HISTOGRAM;
	if (value.len)
		entry_end(&parser->entry, chunk, parser->value_line, parse_value(value));
}

/* `[4, 8)     1 |@@@@   |` */
static bool read_bucket(struct parser *parser, struct span text)
{
	if ((!span_starts(text, "[") && !span_starts(text, "(")) || !span_has(text, '|'))
		return false;
	text = span_trim_end(span_before(text, span_find(text, '|')));
	value_add(&parser->buckets, span_from(text, text.len - span_trailing(text, is_digit)));
	return true;
}

/* `end` is the first line that is no part of the entry. */
static void leave_entry(struct parser *parser, struct chunk *chunk, size_t end)
{
	if (parser->place == IN_HISTOGRAM)
		entry_end(&parser->entry, chunk, parser->value_line, parser->buckets);
	else if (parser->place == IN_PRINTED_STACK)
		printed_count(&parser->entry, chunk);
	else if (parser->place == IN_KEY)
		chunk_skip_from(chunk, parser->key_line, end - parser->key_line,
				"of an entry that is cut short before its value");
	parser->place = BETWEEN_ENTRIES;
}

/* The number in `Lost 12 events`, or 0. */
static uint64_t lost_events(struct span line)
{
	uint64_t events = 0;

	if (span_strip_prefix(&line, "Lost ") && span_strip_suffix(&line, " events"))
		span_to_decimal(line, &events);
	return events;
}

/* `stdin:1:20-30: WARNING: ...` */
static bool is_about_script(struct span line)
{
	if (line.len == 0 || is_blank(line.ptr[0]) || !span_ends(span_take_word(&line), ":"))
		return false;
	return span_starts(line, " WARNING:") || span_starts(line, " ERROR:");
}

/* Whether the line is bpftrace's own, or the terminal's. After a comma comes a key, which may read
 * like anything. */
static bool is_stray(struct span line)
{
	if (span_starts(line, ","))
		return false;
	return line.len == 0 || text_is_banner(line) || lost_events(line) ||
	       is_about_script(line) || stray_line_is(line);
}

static void read_stray(struct capture *capture, struct span line)
{
	if (text_is_banner(line))
		capture->attached = true;
	else if (lost_events(line))
		capture->lost_events += lost_events(line);
}

/* A comm with a newline in it leaves plain text that starts with no comma. */
static bool is_plain(struct span line)
{
	struct span text = span_trim_start(line), value;

	return span_starts(text, ",") || span_starts(text, "]:") || span_ends(text, ",") ||
	       (text.len == line.len && take_value(&text, &value));
}

/* Words that can be no part of an entry, as a script's printf() writes them. Frames have an offset
 * or start with an address, and buckets start with a bracket. */
static bool is_other_text(struct span line)
{
	return line.len && is_word(line.ptr[0]) && span_has(line, ' ') && !span_has(line, '+') &&
	       !span_contains(line, " 0x") && !is_plain(line);
}

static void open_entry(struct parser *parser, struct chunk *chunk, struct span map, struct span key)
{
	leave_entry(parser, chunk, chunk->lines.number);
	parser->place = IN_KEY;
	parser->key_line = chunk->lines.number;
	entry_begin(&parser->entry, map);
	read_plain(parser, chunk, key);
}

static void read_keyless(struct parser *parser, struct chunk *chunk, struct span map)
{
	maps_note(&parser->capture->maps, map, KEY_PLAIN, chunk_position(chunk));
	parser->value_line = chunk->lines.number;
}

/* A stack that is a map's value, as in `@from[tid] = kstack`, is no sample. */
static void open_stack(struct parser *parser, struct chunk *chunk, struct span line)
{
	if (parser->value_line && parser->value_line + 1 == chunk->lines.number) {
		parser->place = IN_VALUE_STACK;
		return;
	}
	parser->place = IN_PRINTED_STACK;
	entry_begin(&parser->entry, MAP_OF_PRINTED);
	entry_add_frame(&parser->entry, line);
}

/* Returns false for the line that ends the stack. */
static bool read_in_stack(struct parser *parser, struct chunk *chunk, struct span line)
{
	struct span map, value;

	if (printed_continues_stack(line) && !span_starts(span_trim_start(line), "@")) {
		if (parser->place == IN_PRINTED_STACK)
			entry_add_frame(&parser->entry, line);
		return true;
	}
	/* It was a key after all, whose start is missing. */
	if (!take_map(&line, &map, "[") && take_value(&line, &value))
		parser->place = BETWEEN_ENTRIES;
	leave_entry(parser, chunk, chunk->lines.number);
	return false;
}

static void read_between_entries(struct parser *parser, struct chunk *chunk, struct span line)
{
	struct capture *capture = parser->capture;
	struct span rest = line, value, map;

	if ((span_starts(line, ",") || span_starts(line, "]:")) && take_value(&line, &value))
		chunk_skip(chunk, "with a value whose key has no start");
	else if (take_map(&line, &map, ":"))
		read_keyless(parser, chunk, map);
	else if (take_late_opening(&rest, &map))
		open_entry(parser, chunk, map, rest);
	else if (printed_starts_stack(line))
		open_stack(parser, chunk, line);
	else if (stray_is_folded_stack(line))
		chunk_skip(chunk, "of folded stacks");
	else if (!capture->other_text)
		capture->other_text = true;
}

static void read_line(struct parser *parser, struct chunk *chunk, struct span raw)
{
	struct span line = stray_without_interrupts(raw), map;

	if ((parser->place == IN_PRINTED_STACK || parser->place == IN_VALUE_STACK) &&
	    read_in_stack(parser, chunk, raw))
		return;
	if (take_map(&line, &map, "[")) {
		open_entry(parser, chunk, map, line);
	} else if (is_stray(line)) {
		read_stray(parser->capture, line);
	} else if (parser->place == IN_KEY &&
		   (is_plain(line) || entry_is_plain(&parser->entry, line))) {
		read_plain(parser, chunk, span_trim_start(line));
	} else if (parser->place == IN_KEY && !is_other_text(line)) {
		entry_add_frame(&parser->entry, line);
	} else if (parser->place != IN_HISTOGRAM || !read_bucket(parser, span_trim_start(line))) {
		leave_entry(parser, chunk, chunk->lines.number);
		read_between_entries(parser, chunk, line);
	}
}

static void parse(void *context, struct chunk *chunk)
{
	struct parser *parser = context;

	frame_memo_begin(&parser->entry.known_frames, &chunk->lines);
	for (struct span line;;) {
		if (parser->place == IN_KEY)
			entry_add_known(&parser->entry);
		if (!lines_next(&chunk->lines, &line))
			break;
		read_line(parser, chunk, line);
	}
	if (!chunk->paused) {
		leave_entry(parser, chunk, chunk->lines.number + 1);
		parser->value_line = 0;
	} else if (parser->place == IN_KEY || parser->place == IN_PRINTED_STACK) {
		if (entry_depth(&parser->entry) > LIMIT_DEPTH)
			chunk_fail(chunk, LIMIT_DEPTH_MESSAGE);
	}
}

static size_t cut_between_entries(void *capture, struct span text)
{
	struct span line, map;

	for (size_t start = text.len; lines_previous(text, &start, &line, NULL);)
		if (take_map(&line, &map, "["))
			return start;
	return 0;
}

static void open_parser(void *memory, void *capture)
{
	struct parser *parser = memory;

	parser->capture = capture;
	entry_open(&parser->entry, capture, false);
}

static void close_parser(void *context)
{
	struct parser *parser = context;

	entry_close(&parser->entry);
}

const struct chunk_reader text_reader = {
	.cut = cut_between_entries,
	.pause = chunks_cut_at_line,
	.parser_size = sizeof(struct parser),
	.open = open_parser,
	.close = close_parser,
	.parse = parse,
};
