/* go.c - Go's goroutine dumps: from a panic, SIGQUIT, runtime.Stack or the profile with debug=2,
 *
 *	goroutine 3 [chan receive, 5 minutes]:
 *	main.(*queue).take(0xc000098340)
 *		/src/shop.go:16 +0x1e
 *
 * and the profile with debug=1, which counts the goroutines that share a stack.
 *
 *	3 @ 0x437556 0x4b3cde 0x461101
 *	#	0x4b3cdd	main.(*queue).take+0x1d	/src/shop.go:16
 *
 * The scratch holds the name of a function until its place, on the next line, proves it one. */

#include "common/model/shaping/name.h"
#include "formats/dumps/text.h"

static enum dump_line begin_goroutine(struct dump_text *text, struct span line)
{
	struct span rest = span_from(line, strlen("goroutine ")), id = span_split(&rest, ' ');

	if (!span_all(id, is_digit) || !span_has(rest, '[') || !span_strip_suffix(&rest, "]:"))
		return DUMP_FOREIGN;
	dump_begin_thread(&text->dump, span_before(line, strlen("goroutine ") + id.len), -1);
	span_split(&rest, '[');
	rest.len = span_search(rest, " labels:");
	dump_set(&text->dump.state, span_split(&rest, ','));
	text->scratch.len = 0;
	return DUMP_UNFINISHED;
}

static enum dump_line read_heading(struct dump_text *text, struct span line)
{
	uint64_t count;

	if (span_strip_prefix(&line, "goroutine profile: total ")) {
		dump_end_thread(&text->dump);
		text->is_cut |= text->awaited > 0;
		return span_to_decimal(line, &text->awaited) ? DUMP_READ : DUMP_FOREIGN;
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
	text->awaited -= count < text->awaited ? count : text->awaited;
	return DUMP_UNFINISHED;
}

static enum dump_line read_profile_frame(struct dump *dump, struct span line)
{
	struct span address = span_take_word(&line), name = span_take_word(&line);

	if (!span_starts(address, "0x"))
		return span_is(address, "labels:") ? DUMP_READ : DUMP_FOREIGN;
	if (name.len && !span_trailing(line, is_digit))
		return DUMP_BROKEN;
	dump_add_frame(dump, name_without_offset(name), SPAN(""));
	dump_place_frame(dump, span_trim(line));
	return DUMP_READ;
}

static enum dump_line read_place(struct dump_text *text, struct span line)
{
	line.len = span_search(line, " +0x");
	line.len = span_search(line, " fp=0x");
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

	if (span_strip_prefix(&line, "#"))
		return read_profile_frame(&text->dump, line);
	if (text->scratch.len &&
	    (line.len < whole.len || span_contains(line, ".go:") || span_contains(line, ".s:")))
		return read_place(text, line);
	/* Where the goroutine was started is no part of its stack. */
	if (span_starts(line, "created by ") || span_starts(line, "[originating from ")) {
		dump_end_thread(&text->dump);
	} else if (span_starts(line, "...") && span_ends(line, " elided...")) {
		dump_add_gap(&text->dump);
	} else if (name.len && name.len < line.len && !span_has(name, ' ')) {
		dump_set(&text->scratch, name);
		return DUMP_UNFINISHED;
	} else {
		return DUMP_FOREIGN;
	}
	return DUMP_READ;
}

static const struct dump_dialect go = { "goroutine ", read_heading, read_line };

DUMP_TEXT_FORMAT(go, .names = "go goroutines", .description = "a dump of Go's goroutines");
