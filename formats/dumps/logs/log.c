#include "formats/dumps/logs/log.h"

#include "common/io/json.h"

static const struct {
	const char *escaped, *plain;
} escapes[] = { { "#011", "\t" }, { "#012", "\n" }, { "#015", "" }, { "\xc2\xa0", " " } };

struct span log_unescape(struct span line, struct buffer *plain)
{
	/* A line that starts with a quoted name is in no log, and the name may hold anything. */
	if (!span_has(line, '\xc2') && (!span_contains(line, "#01") || span_starts(line, "\"")))
		return line;
	for (plain->len = 0; line.len;) {
		size_t i = 0;

		while (i < COUNT_OF(escapes) && !span_strip_prefix(&line, escapes[i].escaped))
			i++;
		if (i < COUNT_OF(escapes)) {
			buffer_add_string(plain, escapes[i].plain);
		} else {
			buffer_add_byte(plain, line.ptr[0]);
			line = span_from(line, 1);
		}
	}
	return buffer_span(plain);
}

bool log_take_message(struct span *record, struct buffer *message)
{
	for (;;) {
		struct span key = span_trim_end(span_split(record, '"')), text = *record;
		size_t end = 0, last_line = 0;

		if (!text.len)
			return false;
		for (; end < text.len && text.ptr[end] != '"'; end += text.ptr[end] == '\\' ? 2 : 1)
			if (span_starts(span_from(text, end), "\\n"))
				last_line = end + strlen("\\n");
		*record = span_from(text, lesser(end + 1, text.len));
		/* Of a string that is cut short, the whole lines are kept. */
		if (last_line && (span_ends(key, ":") || span_ends(key, "=")) &&
		    json_unescape(span_before(text, end < text.len ? end : last_line), message))
			return true;
	}
}
