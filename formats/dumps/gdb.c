/* gdb.c - gdb's backtraces, which pstack and gstack print too.
 *
 *	Thread 2 (Thread 0x7fb27be3a6c0 (LWP 30107) "worker"):
 *	#0  0x00007fb27bf11df2 in pause () from /lib64/libc.so.6
 *	#1  wait_for (note=0x55d459d56008 "meet at noon") at shop.c:27
 */

#include "formats/dumps/native.h"

/* What follows the last separator, or nothing. One within a string argument does not count. */
static struct span take_after_last(struct span *line, const char *separator)
{
	for (struct span before = *line; before.len && !span_ends(before, "\""); before.len--) {
		struct span after = span_from(*line, before.len);

		if (span_strip_suffix(&before, separator)) {
			*line = before;
			return after;
		}
	}
	return SPAN("");
}

static struct span take_place(struct span *line)
{
	struct span file = *line;

	return span_strip_number(&file, ":", NULL) ? take_after_last(line, " at ") : SPAN("");
}

/* In a terminal, gdb wraps a long frame. The locals of `bt full` are indented further. */
static enum dump_line read_continuation(struct dump *dump, struct span line)
{
	size_t indent = span_leading(line, is_blank);
	struct span place = take_place(&line);

	if (!indent || indent > strlen("    ") || !dump->depth)
		return DUMP_FOREIGN;
	if (place.len)
		dump_place_frame(dump, place);
	return DUMP_READ;
}

static enum dump_line read_line(struct dump_text *text, struct span whole)
{
	struct span line = whole;
	bool has_address;

	if (span_is(span_trim(line), "(More stack frames follow...)")) {
		dump_add_gap(&text->dump);
		return DUMP_READ;
	}
	if (SPAN_ANY(span_is, line, "No locals.", "No symbol table info available."))
		return DUMP_READ;
	if (!span_starts(span_trim_start(line), "#"))
		return read_continuation(&text->dump, line);
	if (!native_take_number(&text->dump, &line, &has_address))
		return DUMP_FOREIGN;
	if (!line.len || (has_address && !span_strip_prefix(&line, "in ")))
		return DUMP_BROKEN;

	struct span place = take_place(&line), module = SPAN("");

	if (!place.len && !span_ends(line, ")"))
		module = take_after_last(&line, " from ");
	text->name_may_go_on = !span_contains(line, " (") && !span_ends(line, ">");
	native_add_frame(text, line, module);
	dump_place_frame(&text->dump, place);
	return place.len || module.len || span_ends(line, ")") || span_starts(line, "<") ?
		       DUMP_READ :
		       DUMP_UNFINISHED;
}

/* A plain `bt` has no heading. Reports of bugs often have one, and then every thread. */
static bool is_first_frame(struct span line)
{
	return span_strip_prefix(&line, "#0  ") &&
	       (span_starts(line, "0x") ? span_contains(line, " in ") && span_contains(line, " (") :
					  span_contains(line, " ()") || span_has(line, '='));
}

static enum dump_line read_heading(struct dump_text *text, struct span line)
{
	if (is_first_frame(line)) {
		dump_begin_thread(&text->dump, SPAN(""), -1);
		text->dump.is_echo = true;
		return read_line(text, line);
	}
	if (!span_strip_prefix(&line, "Thread ") || !span_strip_suffix(&line, "):"))
		return DUMP_FOREIGN;

	struct span id = span_take_word(&line), target = span_split(&line, '"');

	if (!span_leading(id, is_digit) || !span_starts(target, " ("))
		return DUMP_FOREIGN;
	span_split_at(&target, "LWP ");
	if (target.len)
		id = span_take(&target, is_digit);
	dump_begin_thread(&text->dump, span_before(line, span_find_last(line, '"')),
			  span_to_id(id));
	return DUMP_UNFINISHED;
}

static const struct dump_dialect gdb = { read_heading, read_line, { "#0 " } };

DUMP_TEXT_FORMAT(gdb, .names = "gdb pstack", .description = "gdb's backtraces");
