#include "formats/bpftrace/stack-line.h"

#define KERNEL_ADDRESS_DIGITS 16
#define USER_ADDRESS_DIGITS 12
#define FIXED_ADDRESS_DIGITS 6 /* In a program that is not position-independent. */

static struct span take_start(struct span *text, size_t len)
{
	struct span start = span_before(*text, len);

	*text = span_trim_start(span_from(*text, len));
	return start;
}

static struct span take_end(struct span *text, size_t start)
{
	struct span end = span_from(*text, start);

	text->len = start;
	return end;
}

static bool is_kernel_address(struct span text)
{
	span_strip_prefix(&text, "0x");
	return span_starts(text, "ffff") && span_leading(text, is_hex) >= KERNEL_ADDRESS_DIGITS;
}

/* The symbol may start with hex digits too, so only the usual lengths tell where it does. With no
 * symbol the address stands twice, as in `7f300x7f30`. */
static size_t squeezed_address_length(struct span text)
{
	size_t digits = span_leading(text, is_hex);

	if (digits > 1 && span_starts(span_from(text, digits - 1), "0x") &&
	    span_leading(span_from(text, digits + 1), is_hex) == digits - 1)
		return digits - 1;
	if (is_kernel_address(text))
		return KERNEL_ADDRESS_DIGITS;
	if (digits >= USER_ADDRESS_DIGITS)
		return USER_ADDRESS_DIGITS;
	return digits >= FIXED_ADDRESS_DIGITS ? FIXED_ADDRESS_DIGITS : digits;
}

/* A return type can be hex too, as in `Face load<Face>()`, and a build id is longer. */
static size_t address_length(struct span text)
{
	size_t digits = span_leading(text, is_hex);

	if (digits == text.len || digits > KERNEL_ADDRESS_DIGITS || !is_blank(text.ptr[digits]))
		return 0;
	return is_digit(text.ptr[0]) || digits >= FIXED_ADDRESS_DIGITS ? digits : 0;
}

/* A symbol's version and a path may hold '@' too, but neither follows an offset or a module. */
static size_t source_start(struct span text)
{
	struct span rest = text;

	if (!span_strip_number(&rest, ":", NULL))
		return text.len;
	for (size_t at = rest.len; at-- > 1;)
		if (rest.ptr[at] == '@' && (is_digit(rest.ptr[at - 1]) || rest.ptr[at - 1] == ')'))
			return at;
	return text.len;
}

static size_t offset_start(struct span text)
{
	struct span symbol = text;

	return span_strip_number(&symbol, "+", NULL) && symbol.len ? symbol.len : text.len;
}

/* Both the symbol and the path may hold parentheses. The module's are the first after an offset. */
static struct span without_module(struct span text)
{
	if (!span_ends(text, ")"))
		return text;
	if (span_strip_suffix(&text, "(inlined)"))
		return span_trim_end(text);
	for (size_t at = 1; at < text.len; at++) {
		if (text.ptr[at] != '(')
			continue;

		struct span symbol = span_trim_end(span_before(text, at));

		if (offset_start(symbol) < symbol.len || span_starts(symbol, "0x") ||
		    span_is(symbol, "[unknown]"))
			return symbol;
	}
	return text;
}

struct stack_line stack_line_parse(struct span line, bool squeezed)
{
	struct span text = span_trim_start(line);
	struct stack_line frame;
	size_t digits = squeezed && span_starts(line, "\t") && !span_has(text, ' ') ?
				squeezed_address_length(text) :
				address_length(text);

	frame.address = take_start(&text, digits < text.len ? digits : 0);
	frame.source = take_end(&text, source_start(text));
	if (frame.address.len)
		text = without_module(text);
	frame.offset = take_end(&text, offset_start(text));
	frame.symbol = text;
	return frame;
}

bool stack_line_is_kernel_root(const struct stack_line *frame)
{
	struct span name = frame->symbol;

	return span_starts(name, "entry_") || span_starts(name, "asm_") ||
	       span_starts(name, "ret_from_fork") || span_starts(name, "el0") ||
	       is_kernel_address(frame->address) || is_kernel_address(name);
}
