/* eu-stack.c - the stacks that elfutils' eu-stack prints, with any of its options.
 *
 *	TID 30107:
 *	#0  0x00007fb27bf11df2     pause - /usr/lib/libc.so.6
 *	#1  0x000055d459d551f1 - 1 rest() - /usr/bin/shop
 *	    /src/shop.cpp:12:7
 */

#include "formats/dumps/native.h"

#define MOST_FRAMES 256 /* Without -n. */

static enum dump_line read_heading(struct dump_text *text, struct span line)
{
	if (span_strip_prefix(&line, "PID ")) {
		dump_begin_process(&text->dump, span_until(line, " - "));
		return DUMP_FOREIGN;
	}
	if (!span_strip_prefix(&line, "TID ") || !span_strip_suffix(&line, ":") ||
	    !span_all(line, is_digit))
		return DUMP_FOREIGN;
	dump_begin_thread(&text->dump, SPAN(""), span_to_id(line));
	text->dump.most_frames = MOST_FRAMES;
	return DUMP_READ;
}

static enum dump_line read_line(struct dump_text *text, struct span whole)
{
	struct span line = span_trim_start(whole);
	bool has_address;

	if (!span_starts(line, "#")) {
		if (line.len == whole.len || !text->dump.depth)
			return DUMP_FOREIGN;
		if (!span_contains(line, "]@0x")) /* A build id. */
			dump_place_frame(&text->dump, line);
		return DUMP_READ;
	}
	if (!native_take_number(&text->dump, &line, &has_address) || !has_address)
		return DUMP_BROKEN;
	/* A frame with no name goes on with ` - module`, so the blank before that is put back. */
	if (!span_is(line, "- 1") && !span_starts(line, "- 1 "))
		line = span_from(whole, whole.len - line.len - (line.len > 0));
	span_strip_prefix(&line, "- 1");

	struct span module = line, symbol = span_split_at(&module, " - ");

	text->name_may_go_on = !module.len && !SPAN_ANY(span_ends, symbol, ")", ") const");
	native_add_frame(text, span_trim(symbol), span_until(module, "   "));
	return DUMP_READ;
}

static const struct dump_dialect eu_stack = { read_heading, read_line, { "TID " } };

DUMP_TEXT_FORMAT(eu_stack, .names = "eu-stack", .description = "the output of eu-stack");
