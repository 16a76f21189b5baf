#include "formats/dumps/logs/strays.h"

#include "common/model/weight.h"

/* What follows the first `mark` and the number after it; or "x" if there is no such pair. */
static struct span after_number(struct span line, const char *mark)
{
	while ((line = span_from(line, span_search(line, mark))).len) {
		line = span_from(line, strlen(mark));
		if (span_leading(line, is_digit))
			return span_from(line, span_leading(line, is_digit));
	}
	return SPAN("x");
}

static bool is_like_heading(struct span line)
{
	struct span after_name = span_from(line, span_find_last(line, '"'));

	if (span_contains(after_name, " prio=") || span_contains(after_name, " nid=") ||
	    span_contains(line, "java.lang.Thread.State: ") ||
	    span_contains(line, "(most recent call first)"))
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
	       span_starts(after_number(line, ".go:"), " +0x") || span_contains(line, " pc=0x") ||
	       span_contains(line, "#\t0x") || span_is(after_number(line, ".py:"), ")") ||
	       span_starts(after_number(line, "\", line "), " in ") ||
	       span_contains(line, ") @bci=") || span_contains(line, ") bci:") ||
	       (span_contains(line, "at ") && is_like_java_frame(line));
}

static bool opens_aside(struct span line)
{
	if (span_ends(line, "\":"))
		return true;
	for (struct span word; (word = span_take_word(&line)).len;) {
		span_strip_suffix(&word, ":");
		if ((span_ends(word, "Exception") || span_ends(word, "Error") ||
		     span_ends(word, "Throwable")) &&
		    span_has(word, '.'))
			return true;
	}
	return false;
}

/* A log's semicolons come before a blank, or after a time or a setting. */
static bool is_like_folded(struct span line)
{
	struct span count = span_last_word(line), stack = span_before(line, line.len - count.len);
	struct span root = span_before(stack, span_find(stack, ';'));
	weight_t weight;

	return root.len && root.len < stack.len && !is_blank(root.ptr[0]) &&
	       !is_digit(root.ptr[0]) && !span_has(root, '=') && !span_contains(root, ": ") &&
	       !span_contains(stack, "; ") && weight_parse(count, &weight);
}

enum stray stray_classify(struct span line)
{
	if (is_like_folded(line))
		return STRAY_FOLDED;
	if (is_like_heading(line))
		return STRAY_HEADING;
	if (is_like_frame(line))
		return STRAY_FRAME;
	return opens_aside(line) ? STRAY_ASIDE : STRAY_NONE;
}
