#include "formats/dumps/java-native.h"

#include "formats/dumps/java.h"
#include "formats/dumps/native.h"

/* `/system/lib64/libc.so (offset 0x1000) (wait(int)+8) (BuildId: 1f2e)`, of which only the first
 * part is always there. */
static void add_android_frame(struct dump_text *text, struct span line)
{
	struct span module = span_until(line, " (");
	struct span symbol = span_until(span_from(line, module.len), " (BuildId: ");
	while (span_starts(symbol, " (offset ") || span_starts(symbol, " (deleted)"))
		span_split(&symbol, ')');
	span_strip_prefix(&symbol, " (");
	span_strip_suffix(&symbol, ")");
	span_strip_number(&symbol, "+", NULL);
	native_add_frame(text, symbol, span_is(module, "???") ? SPAN("") : module);
}

static enum dump_line read_android_line(struct dump_text *text, struct span line)
{
	if (span_strip_prefix(&line, "kernel: ")) {
		if (!span_starts(line, "(")) /* As in `(couldn't read ...)`. */
			dump_add_frame(&text->dump, span_split(&line, '+'), SPAN("kernel"));
		return DUMP_READ;
	}
	span_strip_prefix(&line, "native: ");

	struct span number = span_take_word(&line);

	if (!span_strip_prefix(&number, "#") || !span_all(number, is_digit) ||
	    !span_is(span_take_word(&line), "pc"))
		return DUMP_FOREIGN;
	if (!span_all(span_take_word(&line), is_hex) || !line.len)
		return DUMP_BROKEN;
	add_android_frame(text, span_trim_start(line));
	return DUMP_READ;
}

enum dump_line java_read_native_line(struct dump_text *text, struct span whole)
{
	struct span line = whole;
	bool has_address = span_is_address(span_take_word(&line));

	/* An inlined method has no address. */
	line = has_address ? span_trim_start(line) : whole;
	if (span_starts(line, "* ") && (has_address || span_contains(line, ") bci:")))
		return java_add_frame(&text->dump, span_from(line, strlen("* ")), &text->scratch) ?
			       DUMP_READ :
			       DUMP_BROKEN;
	if (!has_address || text->dump.id < 0)
		return read_android_line(text, whole);
	text->name_may_go_on = !span_contains(line, " + 0x") &&
			       !SPAN_ANY(span_ends, line, ">", "?");
	native_add_frame(text, span_until(line, " + 0x"), SPAN(""));
	return DUMP_READ;
}
