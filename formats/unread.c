/* unread.c - the formats that we know only to say what they are, and what to do with them. */
#include "formats/shared/format.h"

static enum fit probe_drawing(struct span head)
{
	return SPAN_ANY(span_starts, head, "<?xml", "<svg", "<!") ? FIT_SURE : FIT_NONE;
}

const struct format drawing_format = {
	.names = "drawing",
	.description = "an SVG or HTML file",
	.advice = "open it in a browser",
	.probe = probe_drawing,
};

/* Its table opens with a comment such as `# Overhead  Command  Shared Object  Symbol`. */
static enum fit probe_perf_report(struct span head)
{
	struct span rest = head, line = SPAN("#");

	while (rest.len && (!line.len || line.ptr[0] == '#')) {
		struct span titles = line = span_trim(span_split(&rest, '\n'));
		struct span first = span_strip_prefix(&titles, "#") ? span_take_word(&titles) :
								      SPAN("");

		if ((span_is(first, "Overhead") || span_is(first, "Children")) &&
		    span_starts(rest, "# ..."))
			return FIT_CERTAIN;
	}
	return FIT_NONE;
}

const struct format perf_report_format = {
	.names = "perf-report",
	.description = "the output of 'perf report'",
	.advice = "give the perf.data itself, or the output of 'perf script'",
	.probe = probe_perf_report,
};

/* Xdebug and other profilers write it too, with a shorter heading. */
static enum fit probe_callgrind(struct span head)
{
	if (!SPAN_ANY(span_starts, head, "# callgrind format", "version: 1", "event", "desc: ") ||
	    !span_contains(head, "events: "))
		return FIT_NONE;
	return span_contains(head, "\nfn=") ? FIT_CERTAIN : FIT_NONE;
}

const struct format callgrind_format = {
	.names = "callgrind",
	.description = "a callgrind profile, which holds calls but no stacks",
	.advice =
		"open it in speedscope, which estimates them, and give the file that Export saves",
	.probe = probe_callgrind,
};

static enum fit probe_pprof_text(struct span head)
{
	return SPAN_ANY(span_starts, head, "--- heapz ", "--- contentionz ") ? FIT_CERTAIN :
									       FIT_NONE;
}

const struct format pprof_text_format = {
	.names = "heapz",
	.description = "a heapz or contentionz profile",
	.advice = "convert it with 'pprof -proto PROGRAM FILE'",
	.probe = probe_pprof_text,
};

/* With xdebug.trace_format=1, two lines stand before `TRACE START`. */
static enum fit probe_xdebug(struct span head)
{
	span_take(&head, is_space);
	if (span_starts(head, "Version: ") && span_split(&head, '\n').len &&
	    span_starts(head, "File format: "))
		span_split(&head, '\n');
	return span_starts(head, "TRACE START [") ? FIT_CERTAIN : FIT_NONE;
}

const struct format xdebug_format = {
	.names = "xdebug",
	.description = "a function trace by Xdebug",
	.advice = "set xdebug.trace_format=3, with which Xdebug 3.3 and later write folded stacks",
	.probe = probe_xdebug,
};

/* It opens with `v 10400 3` and the command. */
static enum fit probe_heaptrack(struct span head)
{
	if (!span_strip_prefix(&head, "v ") || !span_all(span_split(&head, ' '), is_hex) ||
	    !span_all(span_split(&head, '\n'), is_hex))
		return FIT_NONE;
	return span_starts(head, "X ") || span_starts(head, "x ") ? FIT_CERTAIN : FIT_NONE;
}

const struct format heaptrack_format = {
	.names = "heaptrack",
	.description = "a recording by heaptrack",
	.advice = "fold it with 'heaptrack_print -F stacks.folded FILE'",
	.probe = probe_heaptrack,
};
