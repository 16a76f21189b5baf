#include "formats/perf/text/frame-line.h"

#include "common/model/shaping/name.h"

static bool starts_as_module(struct span text)
{
	return span_starts(text, "/") || span_starts(text, "[");
}

/* Where the '(' is that pairs with the ')' at the end, or text.len. */
static size_t find_last_group(struct span text)
{
	size_t open = span_find_last(text, '('), depth = 0;

	if (span_find(span_from(text, open), ')') + open + 1 == text.len)
		return open;
	for (size_t at = text.len; at-- > 0;) {
		depth += text.ptr[at] == ')';
		if (text.ptr[at] == '(' && --depth == 0)
			return at;
	}
	return text.len;
}

/* Where the '(' of the module is, or text.len. Both a symbol and a path may hold parentheses,
 * balanced or not. `text` starts with the blank after the address. */
static size_t find_module(struct span text)
{
	if (!span_ends(text, ")"))
		return text.len;

	size_t open = find_last_group(text);
	bool apart = open < text.len && is_blank(text.ptr[open - 1]);

	if (apart && starts_as_module(span_from(text, open + 1)))
		return open;

	size_t path = span_search(text, " (/");

	if (path < text.len && !span_is(span_from(text, open), "(inlined)"))
		return path + 1;
	return apart ? open : text.len;
}

/* Of the blanks before the module, only one is not the symbol's: --compat keeps the others. */
static struct span symbol_before(struct span text, size_t open)
{
	struct span symbol = span_before(text, open < text.len ? open - 1 : open);
	size_t indent = span_leading(symbol, is_blank);

	return span_from(symbol, indent && indent == symbol.len ? indent - 1 : indent);
}

bool frame_line_parse(struct span line, struct perf_frame *frame)
{
	static const struct perf_frame bare = { .module = { "", 0 }, .source = { "", 0 } };
	struct span address = span_take_word(&line), digits = address;
	uint64_t number;

	span_strip_prefix(&digits, "0x");
	/* simpleperf lists a tracepoint's fields under its frames, as in `fd : 3`. */
	if (!span_to_hex(digits, &number) || span_starts(line, " : "))
		return false;

	size_t open = find_module(line);
	struct span module = open < line.len ? span_slice(line, open + 1, line.len - 1) : SPAN("");
	struct span symbol = symbol_before(line, open);

	/* Copied, since gcc clears a struct of this size with a slow string instruction. */
	*frame = bare;
	frame->address = number;
	frame->printed_address = address;
	frame->symbol = name_without_offset(symbol);
	if (!span_is(module, "inlined"))
		frame->module = name_without_offset(module);
	symbol = span_from(symbol, frame->symbol.len);
	frame->has_distance = span_strip_prefix(&symbol, "+0x") &&
			      span_to_hex(symbol, &frame->distance);
	return true;
}

bool frame_line_starts(struct span text)
{
	struct span rest = text, word = span_take_word(&rest);

	return text.len - rest.len >= ADDRESS_COLUMNS && word.len < ADDRESS_COLUMNS &&
	       span_all(word, is_hex);
}

size_t frame_line_find(struct span text)
{
	struct span rest = text;

	while (rest.len && !frame_line_starts(rest))
		span_take_word(&rest);
	return text.len - rest.len;
}

/* A branch is printed as `FROM => TO`, and counts where it starts. */
static struct span without_target(struct span text)
{
	size_t arrow = span_search(text, " => ");

	return arrow < text.len && frame_line_starts(span_from(text, arrow + strlen(" =>"))) ?
		       span_before(text, arrow) :
		       text;
}

/* Branch records are `from/to/P/-/-/0`, and may name modules of their own. */
static struct span without_branches(struct span text)
{
	struct span before = span_before(text, span_search(text, "/-/"));
	struct span branch = span_last_word(before);

	if (before.len == text.len || !span_has(branch, '/') || span_starts(branch, "("))
		return text;
	return span_trim_end(span_before(before, before.len - branch.len));
}

static bool is_page_size(struct span word)
{
	return span_is(word, "N/A") ||
	       ((span_strip_suffix(&word, "K") || span_strip_suffix(&word, "M") ||
		 span_strip_suffix(&word, "G")) &&
		span_all(word, is_digit));
}

static struct span without_last_word(struct span text)
{
	return span_trim_end(span_before(text, text.len - span_last_word(text).len));
}

/* The physical address has 16 columns and no blank of its own. Page sizes follow it. */
static struct span without_memory_fields(struct span text)
{
	while (is_page_size(span_last_word(text)))
		text = without_last_word(text);

	struct span before = without_last_word(text);
	bool physical = before.len && text.len - before.len == ADDRESS_COLUMNS - 1 &&
			span_all(span_last_word(text), is_hex);

	return physical ? before : text;
}

/* Registers, instructions and the like follow the frame on its line. */
static struct span without_later_fields(struct span text)
{
	static const char *const fields[] = { " ABI:", " ilen: ", " insn: ", " \t IPC: " };

	text.len = span_search(text, "\t\t"); /* Disassembly, which has parentheses of its own. */
	if (!span_ends(text, ")"))
		text = without_branches(text);

	size_t module_end = span_find_last(text, ')');

	if (module_end + 1 == text.len)
		return text;
	if (module_end < text.len) {
		struct span shorter = span_before(text, module_end + 1);
		size_t open = find_module(shorter);

		if (open < shorter.len && starts_as_module(span_from(shorter, open + 1)) &&
		    is_blank(text.ptr[shorter.len]))
			return shorter;
	}
	for (size_t i = 0; i < COUNT_OF(fields); i++)
		text.len = span_search(text, fields[i]);
	return without_memory_fields(span_trim_end(text));
}

/* More of a tracepoint's fields would have a blank or a '='. */
static bool is_lone_symbol(struct span text)
{
	return text.len && !span_has(text, ' ') && !span_has(text, '=');
}

bool frame_line_parse_tail(struct span tail, bool tracepoint, struct perf_frame *frame)
{
	if (tail.len == 0 || !is_blank(tail.ptr[0]))
		return false;
	tail = without_later_fields(without_target(tail));

	/* With -F +addr the data's address comes first, so the last one is the frame. */
	size_t last = tail.len;

	for (struct span rest = tail; frame_line_find(rest) < rest.len; span_take_word(&rest)) {
		rest = span_from(rest, frame_line_find(rest));
		last = (size_t)(rest.ptr - tail.ptr);
	}
	if (!tracepoint)
		return frame_line_parse(span_from(tail, last < tail.len ? last : 0), frame);
	return frame_line_parse(span_from(tail, last), frame) &&
	       (starts_as_module(frame->module) || frame->has_distance ||
		(!frame->module.len && is_lone_symbol(frame->symbol)));
}
