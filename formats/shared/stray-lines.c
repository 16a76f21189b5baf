#include "formats/shared/stray-lines.h"

#include "common/model/weight.h"

static bool is_message(struct span text)
{
	static const char *const openings[] = {
		"WARNING:",	  "ERROR:",	     "Warning:",	"dtrace: ",
		"Possibly lost ", "collapse-perf: ", "collapse-stap: ", "collapse-generic: ",
		"difffolded: ",	  "flamegraph: ",    "record: ",	"collapse-bpftrace: ",
		"libbpf: ",	  "failed to ",	     "Failed to ",	"missed kernel stack: ",
	};

	/* `Warning::show` is a frame. */
	for (size_t i = 0; text.len && i < COUNT_OF(openings); i++)
		if (text.ptr[0] == openings[i][0] && span_strip_prefix(&text, openings[i]))
			return !span_starts(text, ":");
	return span_strip_prefix(&text, "Pass ") && span_all(span_split(&text, ':'), is_digit) &&
	       text.len;
}

static bool is_letter_of_any_script(char c)
{
	return is_letter(c) || (unsigned char)c >= 0x80;
}

bool stray_starts_as_sentence(struct span line)
{
	struct span word = span_take_word(&line);

	if (!span_strip_suffix(&word, ".") && !span_strip_suffix(&word, ","))
		span_strip_suffix(&word, ":");
	return span_all(word, is_letter_of_any_script) && (word.ptr[0] < 'a' || word.ptr[0] > 'z');
}

/* A frame that was cut short can end in a full stop too, so code rules a line out. */
static bool is_sentence(struct span line)
{
	if ((!span_ends(line, ".") && !span_ends(line, "!")) || span_contains(line, "+0x") ||
	    span_starts(line, "0x") || span_starts(line, "<") || span_starts(line, "@"))
		return false;
	if (stray_starts_as_sentence(line))
		return true;
	return (span_has(line, ' ') || (is_letter(line.ptr[0]) && span_ends(line, "..."))) &&
	       !span_contains(line, "::");
}

static bool is_prompt_sign(char c)
{
	return c == '$' || c == '#' || c == '%';
}

/* `$ command`, `user@host:~$ command` or `[root@host ~]# command`. */
static bool is_prompt(struct span line)
{
	struct span lead = span_before(line, span_find(line, ';'));
	size_t host = span_find(lead, '@');

	for (size_t at = 0; at < lead.len; at++) {
		bool ends_word = at + 1 == line.len || is_blank(line.ptr[at + 1]);

		if (is_prompt_sign(line.ptr[at]) && ends_word)
			return at == 0 || (host > 0 && host < at);
	}
	return false;
}

/* `10:59:47`, which tracers print between reports. */
static bool is_time_of_day(struct span line)
{
	return line.len == strlen("10:59:47") && span_all(span_split(&line, ':'), is_digit) &&
	       span_all(span_split(&line, ':'), is_digit) && span_all(line, is_digit);
}

/* DTrace's `CPU ID FUNCTION:NAME`, or a row under it, such as `0 64091 :tick-10s`. */
static bool is_probe_table(struct span text)
{
	text = span_trim_start(text);
	if (text.len == 0 || (text.ptr[0] != 'C' && !is_digit(text.ptr[0])))
		return false; /* That spares a walk through each frame's name. */

	struct span cpu = span_take_word(&text);

	if (!span_is(cpu, "CPU") && !span_all(cpu, is_digit))
		return false;

	struct span id = span_take_word(&text);

	return (span_is(id, "ID") || span_all(id, is_digit)) &&
	       span_has(span_take_word(&text), ':');
}

/* A root frame may be named anything, but prose has a blank after its ';'. */
static bool may_be_folded(struct span line)
{
	size_t after = span_find(line, ';') + 1;

	return after < line.len && !is_blank(line.ptr[after]) && is_digit(line.ptr[line.len - 1]);
}

/* A log's semicolons come before a blank, or after a time or a setting. */
bool stray_is_folded_stack(struct span line)
{
	struct span count = span_last_word(line), stack = span_before(line, line.len - count.len);
	struct span root = span_before(stack, span_find(stack, ';'));
	weight_t weight;

	return root.len && root.len < stack.len && !is_blank(root.ptr[0]) &&
	       !is_digit(root.ptr[0]) && !span_has(root, '=') && !span_contains(root, ": ") &&
	       !span_contains(stack, "; ") && weight_parse(count, &weight);
}

bool stray_is_banner(struct span line)
{
	if (span_starts(line, "Tracing ") || span_starts(line, "Sampling "))
		return span_ends(line, ".");
	/* The table's CPU column is padded, so `1 2 JS:run 700` is a stack and its count. */
	return is_probe_table(line) && !may_be_folded(line) &&
	       (is_blank(line.ptr[0]) || !span_all(span_last_word(line), is_digit));
}

bool stray_line_is(struct span line)
{
	if (stray_is_banner(line) || (is_message(span_trim_start(line)) && !may_be_folded(line)))
		return true;
	return line.len && !is_blank(line.ptr[0]) &&
	       (is_sentence(line) || is_prompt(line) || is_time_of_day(line));
}
