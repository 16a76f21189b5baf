/* unread.c - the formats that we know only to say what they are, and what to do with them. */
#include "formats/format.h"

static enum fit probe_drawing(struct span head)
{
	return span_starts(head, "<?xml") || span_starts(head, "<svg") || span_starts(head, "<!") ?
		       FIT_SURE :
		       FIT_NONE;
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
