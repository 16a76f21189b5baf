/* sample.c - the call graph that macOS's `sample` prints, as does Activity Monitor.
 *
 *	Call graph:
 *	    825 Thread_15758523   DispatchQueue_1: com.apple.main-thread  (serial)
 *	    + 825 start  (in libdyld.dylib) + 1  [0x7fff737cf3d5]
 *	    +   800 main  (in shop) + 41  [0x10384b549]  shop.c:12
 */

#include "common/model/shaping/name.h"
#include "formats/trees/apple-name.h"
#include "formats/trees/call-tree.h"

#define HEADING "Call graph:"

static bool is_indent(char c)
{
	return is_blank(c) || c == '+' || c == '!' || c == ':' || c == '|';
}

/* The thread's own name comes first, and then that of its queue. */
static bool add_thread(struct call_tree *tree, struct call_row *row, struct span text)
{
	int64_t tid = span_to_id(span_take(&text, is_digit));

	span_split(&text, ':');
	row->frame.name = span_trim(span_until(text, "  "));
	return call_tree_add_thread(tree, row, tid ? tid : -1);
}

static bool add_call(struct call_tree *tree, struct call_row *row, struct span text)
{
	struct span symbol = span_until(text, "  (in ");
	struct span rest = span_from(text, symbol.len);
	struct frame *frame = &row->frame;
	uint64_t line = 0;

	if (!span_strip_prefix(&rest, "  (in "))
		symbol.len = span_search(symbol, "  [0x");
	frame->module = span_split(&rest, ')');
	span_split(&rest, ']');
	frame->file = span_trim(span_split(&rest, ':'));
	span_to_decimal(rest, &line);
	frame->line = (unsigned)line;
	frame->name = apple_name(symbol, &tree->scratch);
	if (span_is(symbol, "???")) {
		name_add_module(&tree->scratch,
				span_starts(frame->module, "<") ? SPAN("") : frame->module);
		frame->name = buffer_span(&tree->scratch);
	}
	return call_tree_add(tree, row);
}

static bool read_line(struct call_tree *tree, void *unused, struct span line)
{
	size_t indent = span_leading(line, is_indent);
	struct span text = span_from(line, indent);
	struct call_row row = { .depth = indent / 2 };

	if (span_is(text, HEADING)) {
		call_tree_begin(tree);
		call_tree_add_metric(tree, "samples", "samples");
		tree->includes_callees = tree->awaits_end = true;
		return true;
	}
	if (span_starts(text, "Total number in stack") || span_starts(text, "Sort by top of stack"))
		tree->awaits_end = false;
	if (!tree->awaits_end || !line.len)
		return true;
	if (!weight_parse(span_take_word(&text), &row.weights[0]) || !text.len)
		return error_set(&tree->error, "expected a count of samples and then a name");
	text = span_trim_start(text);
	return span_starts(text, "Thread_") && !span_contains(text, "  (in ") ?
		       add_thread(tree, &row, span_from(text, strlen("Thread_"))) :
		       add_call(tree, &row, text);
}

static enum fit probe(struct span head)
{
	return span_is(call_tree_find_line(head, HEADING), HEADING) &&
			       span_contains(head, " Thread_") ?
		       FIT_SURE :
		       FIT_NONE;
}

static bool read_file(struct load *load, struct input *in, struct error *error)
{
	return call_tree_read(load, in, read_line, NULL, error);
}

const struct format sample_format = {
	.names = "sample",
	.description = "the output of macOS's sample",
	.probe = probe,
	.read = read_file,
	.wanted = "call graph",
};
