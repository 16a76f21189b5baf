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
