#include "formats/blocks/generic-line.h"

#include "formats/blocks/block.h"
#include "formats/shared/stray-lines.h"

#define DTRACE_VALUE_WIDTH 16
#define DTRACE_STRING_KEY_WIDTH 52
#define DTRACE_INTEGER_KEY_WIDTH 9
#define DTRACE_STACK_INDENT 14

static bool is_histogram(struct span text)
{
	return span_starts(text, "value ") && span_contains(text, "- Distribution -");
}

static bool is_bar(char c)
{
	return c == '@' || is_blank(c);
}

/* `512 |@@@@`, `< 0 |` or `>= 100 |@`. */
static bool is_bucket(struct span text)
{
	text.len -= span_trailing(text, is_bar);
	return span_strip_suffix(&text, "|") && span_trailing(text, is_blank) &&
	       block_is_count(span_last_word(span_trim_end(text)));
}

/* For a line that ends in a count. `before` runs from its indent to that count. */
static enum line_kind counted_kind(struct span before, struct span count, bool indented)
{
	size_t padding = span_trailing(before, is_blank);

	if (before.len == 0)
		return LINE_COUNT;
	if (indented && is_bucket(before))
		return LINE_BUCKET;
	/* Padding tells DTrace's keys from a name such as `render at app.js position 12`. */
	if (indented && (padding > 1 || span_ends(before, "\t") || count.len >= DTRACE_VALUE_WIDTH))
		return LINE_COUNT;
	if (count.ptr[0] == '-')
		return LINE_FRAME;
	return !indented && span_has(before, ';') ? LINE_FOLDED : LINE_FOLDED_OR_FRAME;
}

static bool strip_tag(struct span *text, const char *tag)
{
	struct span rest = *text;

	if (!span_starts(rest, tag) || !span_is(span_take_word(&rest), tag))
		return false;
	*text = span_trim_start(rest);
	return true;
}

/* Here 1e6 is a count, since no address ends a line that has more on it. */
static struct span final_count(struct span text)
{
	struct span word = span_last_word(text);
	weight_t weight;

	return block_is_count(word) || (word.len < text.len && weight_parse(word, &weight)) ?
		       word :
		       SPAN("");
}

struct line line_parse(struct span raw)
{
	raw = stray_without_interrupts(raw);

	struct line line = { LINE_FRAME, span_trim_start(raw), SPAN("") };
	bool indented = line.text.len < raw.len;

	if (line.text.len == 0)
		line.kind = LINE_BLANK;
	else if (stray_is_banner(raw))
		line.kind = LINE_BANNER;
	else if (stray_line_is(raw))
		line.kind = LINE_STRAY;
	else if (is_histogram(line.text))
		line.kind = LINE_HISTOGRAM;
	else if (indented && strip_tag(&line.text, "waker:"))
		line.kind = LINE_WAKER;
	else if (indented && strip_tag(&line.text, "target:"))
		line.kind = LINE_TARGET;
	else
		line.count = final_count(line.text);

	if (line.count.len) {
		line.text.len -= line.count.len;
		line.kind = counted_kind(line.text, line.count, indented);
		/* As in folded_split(), any blanks before the one that parts them end the leaf. */
		line.text.len -= line.text.len > 0;
	}
	return line;
}

bool line_is_dtrace_value(struct span line)
{
	return line.len == strlen(" ") + DTRACE_VALUE_WIDTH && is_blank(line.ptr[0]) &&
	       block_is_count(span_trim_start(line));
}

static bool is_too_narrow_for_value(struct span line)
{
	size_t integers = line.len % DTRACE_STRING_KEY_WIDTH;

	return integers && integers % DTRACE_INTEGER_KEY_WIDTH == 0;
}

bool line_is_key(struct span raw, struct span next, bool opens)
{
	if (line_is_dtrace_value(next)) /* Its stack is empty. */
		return opens;
	if (span_leading(next, is_blank) < DTRACE_STACK_INDENT ||
	    line_parse(next).kind == LINE_COUNT)
		return false;
	/* Between two stacks, it takes more to rule out a value. */
	return opens || (is_too_narrow_for_value(raw) && span_has(next, '`'));
}

bool line_opener_is_count(struct span text)
{
	size_t openers = 0;
	weight_t opener = 0, count;
	bool opens = true, awaits_count = false;

	for (struct span raw; text.len;) {
		struct line line = line_parse(raw = span_take_line(&text));
		struct span next = span_trim_end(span_before(text, span_find(text, '\n')));

		if (line.kind == LINE_COUNT && opens && line_is_dtrace_value(raw) &&
		    !line_is_dtrace_value(next) && line_is_key(raw, next, true)) {
			if (openers++ || !weight_parse(line.count, &opener))
				return false;
			awaits_count = true;
		} else if (line.kind == LINE_COUNT && awaits_count) {
			if (!weight_parse(line.count, &count) || count < opener)
				return false;
			awaits_count = false;
		}
		opens = line.kind != LINE_FRAME;
	}
	return openers == 1;
}
