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

static bool is_json_opening(char c)
{
	return c == '{' || c == '[' || c == '\n' || is_blank(c);
}

/* Brackets, and then a key with its colon. */
static enum fit probe_json(struct span head)
{
	size_t opening = span_leading(head, is_json_opening);
	struct span rest = span_from(head, opening);

	if (!span_has(span_before(head, opening), '{') || !span_strip_prefix(&rest, "\""))
		return FIT_NONE;
	span_split(&rest, '"');
	return span_starts(span_trim_start(rest), ":") ? FIT_LIKELY : FIT_NONE;
}

const struct format other_json_format = {
	.names = "json",
	.description = "JSON, but of no profiler that we know",
	.advice = "'man 7 flamekit' lists the formats",
	.probe = probe_json,
};
