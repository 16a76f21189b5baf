/* faulthandler.c - what Python's faulthandler prints. Threads have names from Python 3.14 on.
 *
 *	Thread 0x00007f08010796c0 [pool-1] (most recent call first):
 *	  File "/src/shop.py", line 11 in take
 */

#include "formats/dumps/text.h"

#define MARK " (most recent call first):"
#define MOST_FRAMES 100
#define MOST_THREADS 100

static enum dump_line read_heading(struct dump_text *text, struct span line)
{
	if (!span_strip_suffix(&line, MARK) ||
	    !(span_strip_prefix(&line, "Thread ") || span_strip_prefix(&line, "Current thread ") ||
	      (span_strip_prefix(&line, "Stack") && !line.len)))
		return DUMP_FOREIGN;

	struct span address = span_split(&line, ' ');
	bool is_named = span_strip_prefix(&line, "[") && span_strip_suffix(&line, "]");

	dump_begin_thread(&text->dump, is_named ? line : SPAN(""), -1);
	text->dump.most_frames = MOST_FRAMES;
	if (!is_named && address.len)
		buffer_printf(&text->dump.name, "thread %.*s", SPAN_ARG(address));
	return DUMP_UNFINISHED;
}

static enum dump_line read_line(struct dump_text *text, struct span whole)
{
	struct span line = span_trim_start(whole);

	if (span_is(line, "...")) {
		if (line.len < whole.len)
			dump_add_gap(&text->dump);
		else if (text->dump.load && text->dump.threads >= MOST_THREADS - 1)
			report_remark(text->dump.load->report,
				      "faulthandler left out the threads after the first hundred");
		return DUMP_READ;
	}
	if (!span_strip_prefix(&line, "File "))
		return DUMP_FOREIGN;

	struct span file = span_split_at(&line, ", line "), number = span_take_word(&line);

	if (!span_strip_prefix(&line, " in "))
		return DUMP_BROKEN;
	if (span_ends(number, ",")) /* As in an exception's traceback. */
		return DUMP_FOREIGN;
	span_strip_prefix(&file, "\"");
	span_strip_suffix(&file, "\"");
	buffer_set(&text->scratch, file);
	if (span_all(number, is_digit))
		buffer_printf(&text->scratch, ":%.*s", SPAN_ARG(number));
	text->name_may_go_on = !span_ends(line, ">");
	dump_add_frame(&text->dump, line, SPAN(""));
	dump_place_frame(&text->dump, buffer_span(&text->scratch));
	return DUMP_READ;
}

static const struct dump_dialect faulthandler = { read_heading, read_line, { MARK } };

DUMP_TEXT_FORMAT(faulthandler, .names = "faulthandler",
		 .description = "a dump by Python's faulthandler");
