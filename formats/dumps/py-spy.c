/* py-spy.c - what `py-spy dump` prints.
 *
 *	Thread 4682 (active+gil): "pool-1"
 *	    PyThread_acquire_lock_timed (libpython3.11.so.1.0)
 *	    take (shop.py:11)
 */

#include "formats/dumps/text.h"

static enum dump_line read_heading(struct dump_text *text, struct span line)
{
	if (span_strip_prefix(&line, "Process ")) {
		dump_begin_process(&text->dump, span_split(&line, ':'));
		return DUMP_FOREIGN;
	}
	if (!span_strip_prefix(&line, "Thread "))
		return DUMP_FOREIGN;

	int64_t id = span_to_id(span_split(&line, ' '));
	struct span state = span_split(&line, ')');

	if (!SPAN_ANY(span_starts, state, "(idle", "(active", "(gil"))
		return DUMP_FOREIGN;
	span_strip_prefix(&line, ": \"");
	span_strip_suffix(&line, "\"");
	dump_begin_thread(&text->dump, line, id);
	buffer_set(&text->dump.state, span_from(state, 1));
	return DUMP_READ;
}

static enum dump_line read_line(struct dump_text *text, struct span whole)
{
	struct span line = span_trim_start(whole);
	size_t indent = whole.len - line.len;

	if (!indent)
		return DUMP_FOREIGN;
	/* With --locals. */
	if (indent > strlen("    ") || span_starts(whole, "\t\t"))
		return DUMP_READ;

	struct span place = line, name = span_split_at(&place, " (");

	if (!span_strip_suffix(&place, ")"))
		return span_has(name, ' ') ? DUMP_FOREIGN : DUMP_BROKEN;

	bool is_library = !span_has(place, ':') && !span_ends(place, ".py");

	dump_add_frame(&text->dump, span_starts(name, "0x") ? SPAN("") : name,
		       is_library ? place : SPAN(""));
	if (!is_library)
		dump_place_frame(&text->dump, place);
	return DUMP_READ;
}

static const struct dump_dialect py_spy = { read_heading, read_line, { "Thread " } };

DUMP_TEXT_FORMAT(py_spy, .names = "py-spy", .description = "the output of py-spy dump");
