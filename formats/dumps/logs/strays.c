#include "formats/dumps/logs/strays.h"

#include "formats/shared/stray-lines.h"

/* What follows the first `mark` and the number after it; or, with no such pair, a text that
 * passes no test. */
static struct span after_number(struct span line, const char *mark)
{
	while (line.len) {
		span_split_at(&line, mark);
		if (span_take(&line, is_digit).len)
			return line;
	}
	return SPAN("x");
}

static bool is_like_heading(struct span line)
{
	struct span after_name = span_from(line, span_find_last(line, '"'));

	if (SPAN_ANY(span_contains, after_name, " prio=", " nid=") ||
	    SPAN_ANY(span_contains, line, "java.lang.Thread.State: ", "(most recent call first)"))
		return true;
	if (!span_ends(line, ":"))
		return false;
	return (span_starts(after_number(line, "goroutine "), " ") && span_has(line, '[')) ||
	       span_starts(after_number(line, "Thread "), " (");
}

/* `at shop.Cart.add(Cart.java:7)` */
static bool is_like_java_frame(struct span line)
{
	for (struct span word; (word = span_take_word(&line)).len;) {
		struct span rest = line, call = span_take_word(&rest);

		if (span_is(word, "at") && span_has(call, '(') &&
		    span_has(span_split(&call, '('), '.'))
			return true;
	}
	return false;
}

static bool is_like_frame(struct span line)
{
	struct span numbered = span_trim_start(after_number(line, "#"));

	return span_starts(numbered, "0x") || span_starts(numbered, "pc ") ||
	       (span_contains(numbered, ") at ") && span_trailing(line, is_digit)) ||
	       span_starts(after_number(line, ".go:"), " +0x") ||
	       span_is(after_number(line, ".py:"), ")") ||
	       span_starts(after_number(line, "\", line "), " in ") ||
	       SPAN_ANY(span_contains, line, " pc=0x", "#\t0x", ") @bci=", ") bci:") ||
	       (span_contains(line, "at ") && is_like_java_frame(line));
}

static bool opens_aside(struct span line)
{
	if (span_ends(line, "\":"))
		return true;
	for (struct span word; (word = span_take_word(&line)).len;) {
		span_strip_suffix(&word, ":");
		if (span_has(word, '.') &&
		    SPAN_ANY(span_ends, word, "Exception", "Error", "Throwable"))
			return true;
	}
	return false;
}

enum stray stray_classify(struct span line)
{
	if (stray_is_folded_stack(line))
		return STRAY_FOLDED;
	if (is_like_heading(line))
		return STRAY_HEADING;
	if (is_like_frame(line))
		return STRAY_FRAME;
	return opens_aside(line) ? STRAY_ASIDE : STRAY_NONE;
}
