/* go.c - Go's goroutine dumps: from a panic, SIGQUIT, runtime.Stack or the profile with debug=2,
 *
 *	goroutine 3 [chan receive, 5 minutes]:
 *	main.(*queue).take(0xc000098340)
 *		/src/shop.go:16 +0x1e
 *
 * and the profiles with debug=1 that count what shares a stack: goroutine, threadcreate and others.
 *
 *	3 @ 0x437556 0x4b3cde 0x461101
 *	#	0x4b3cdd	main.(*queue).take+0x1d	/src/shop.go:16
 *
 * The scratch holds the name of a function until its place, on the next line, proves it one. */

#include "common/model/shaping/name.h"
#include "formats/dumps/text.h"

#define TOTAL " profile: total "

/* Moves a key or a value, quoted or not, from the text to a line of the labels. */
static void take_label_word(struct buffer *labels, struct span *text, const char *ends)
{
	bool is_quoted = span_strip_prefix(text, "\"");
	size_t at = 0;

	for (; at < text->len && !strchr(is_quoted ? "\"" : ends, text->ptr[at]); at++) {
		if (is_quoted && (span_starts(span_from(*text, at), "\\\"") ||
				  span_starts(span_from(*text, at), "\\\\")))
			at++;
		buffer_add_byte(labels, text->ptr[at]);
	}
	buffer_add_byte(labels, '\n');
	*text = span_from(*text, lesser(at + is_quoted, text->len));
}

/* `{"job":"nightly sync", "shard":"4"}`, or from Go 1.27 on `{job: "nightly sync", shard: 4}`. */
static void read_labels(struct dump *dump, struct span text)
{
	text = span_from(text, span_find(text, '{'));
	while (span_strip_prefix(&text, "{") || span_strip_prefix(&text, ", ")) {
		take_label_word(&dump->labels, &text, ":}");
		span_strip_prefix(&text, ":");
		text = span_trim_start(text);
		take_label_word(&dump->labels, &text, ",}");
	}
}

static enum dump_line begin_goroutine(struct dump_text *text, struct span line)
{
	struct span rest = span_from(line, strlen("goroutine ")), id = span_split(&rest, ' ');

	/* Labels may follow the state, within its brackets or after them. */
	if (!span_all(id, is_digit) || !span_has(span_from(rest, span_find(rest, '[')), ']') ||
	    !(span_ends(rest, "]:") || span_ends(rest, "}:")))
		return DUMP_FOREIGN;
	dump_begin_thread(&text->dump, span_before(line, strlen("goroutine ") + id.len), -1);
	span_split(&rest, '[');
	read_labels(&text->dump, rest);
	rest = span_until(span_split(&rest, ']'), " labels:");
	buffer_set(&text->dump.state, span_split(&rest, ','));
	text->scratch.len = 0;
	return DUMP_UNFINISHED;
}

static enum dump_line read_heading(struct dump_text *text, struct span line)
{
	struct span total = span_from(line, span_find(line, ' '));
	uint64_t count;

	if (span_strip_prefix(&total, TOTAL) && span_to_decimal(total, &count)) {
		dump_end_thread(&text->dump);
		text->is_cut |= text->awaited > 0;
		text->awaited = count;
		return DUMP_READ;
	}
	if (span_starts(line, "goroutine "))
		return begin_goroutine(text, line);
	if (span_is(line, "runtime stack:")) {
		dump_begin_thread(&text->dump, SPAN("runtime stack"), -1);
		return DUMP_UNFINISHED;
	}
	if (!text->awaited || !span_to_decimal(span_take_word(&line), &count) ||
	    !span_is(span_take_word(&line), "@"))
		return DUMP_FOREIGN;
	dump_begin_thread(&text->dump, SPAN(""), -1);
	text->dump.count = count;
	text->awaited -= lesser(count, text->awaited);
	return line.len ? DUMP_UNFINISHED : DUMP_READ;
}

static enum dump_line read_profile_frame(struct dump_text *text, struct span line)
{
	struct dump *dump = &text->dump;
	struct span address = span_take_word(&line), name = span_take_word(&line);

	if (!span_starts(address, "0x"))
		return DUMP_FOREIGN;
	if (name.len && !span_trailing(line, is_digit))
		return DUMP_BROKEN;
	text->name_may_go_on = !name.len;
	dump_add_frame(dump, name_without_offset(name), SPAN(""));
	dump_place_frame(dump, span_trim(line));
	return DUMP_READ;
}

static enum dump_line read_place(struct dump_text *text, struct span line)
{
	line = span_until(span_until(line, " +0x"), " fp=0x");
	if (!span_has(line, ':') || !span_trailing(line, is_digit))
		return DUMP_BROKEN;
	dump_add_frame(&text->dump, buffer_span(&text->scratch), SPAN(""));
	dump_place_frame(&text->dump, line);
	text->scratch.len = 0;
	return DUMP_READ;
}

static enum dump_line read_line(struct dump_text *text, struct span whole)
{
	struct span line = span_trim_start(whole);
	struct span name = span_before(line, span_find_last(line, '('));

	if (span_starts(line, "# labels:")) {
		read_labels(&text->dump, line);
		return DUMP_READ;
	}
	if (span_strip_prefix(&line, "#"))
		return read_profile_frame(text, line);
	if (text->scratch.len &&
	    (line.len < whole.len || span_contains(line, ".go:") || span_contains(line, ".s:")))
		return read_place(text, line);
	/* Where the goroutine was started is no part of its stack. */
	if (span_starts(line, "created by ") || span_starts(line, "[originating from "))
		return DUMP_ASIDE;
	if (span_starts(line, "...") && span_ends(line, " elided...")) {
		dump_add_gap(&text->dump);
	} else if (span_is(line, "non-Go function")) {
		dump_add_frame(&text->dump, SPAN(""), SPAN(""));
	} else if (span_starts(line, "pc=0x")) {
		return DUMP_READ;
	} else if (name.len && name.len < line.len && !span_has(name, ' ')) {
		buffer_set(&text->scratch, name);
		return DUMP_UNFINISHED;
	} else {
		text->name_may_go_on = is_letter(line.ptr[0]) && !span_has(line, ' ') &&
				       !span_has(line, '@') && span_has(line, '.');
		return DUMP_FOREIGN;
	}
	return DUMP_READ;
}

static const struct dump_dialect go = { read_heading, read_line, { "goroutine ", TOTAL } };

DUMP_TEXT_FORMAT(go, .names = "go goroutines", .description = "a dump of Go's goroutines");
