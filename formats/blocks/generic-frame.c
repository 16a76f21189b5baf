#include "formats/blocks/generic-frame.h"

#include "common/model/shaping/name.h"
#include "formats/blocks/stap-frame.h"

#define ADDRESS_WIDTH 16

static bool strip_python_quotes(struct span *text)
{
	if (text->len < strlen("b''") ||
	    (!span_starts(*text, "b'") && !span_starts(*text, "b\"")) ||
	    text->ptr[text->len - 1] != text->ptr[1])
		return false;
	*text = span_slice(*text, strlen("b'"), text->len - 1);
	return true;
}

/* Takes one byte of a Python literal off *text. Control bytes stay escaped. */
static char take_python_byte(struct span *text)
{
	uint64_t code;

	if (span_starts(*text, "\\x") && text->len >= strlen("\\xc3") &&
	    span_to_hex(span_slice(*text, 2, 4), &code) && code >= 0x80) {
		*text = span_from(*text, strlen("\\xc3"));
		return (char)code;
	}
	if (span_starts(*text, "\\\\") || span_starts(*text, "\\'"))
		*text = span_from(*text, 1);

	char byte = text->ptr[0];

	*text = span_from(*text, 1);
	return byte;
}

void generic_frame_comm_name(struct span comm, struct line_frames *frames)
{
	struct buffer bytes = { 0 };

	if (!strip_python_quotes(&comm)) {
		line_frames_add_name(frames, comm);
		return;
	}
	while (comm.len)
		buffer_add_byte(&bytes, take_python_byte(&comm));
	line_frames_add_name(frames, buffer_span(&bytes));
	buffer_release(&bytes);
}

/* Removes a final ` (812)` or ` [812]`, and says whether it was there. */
static bool strip_pid(struct span *label, const char *opening, const char *closing)
{
	struct span comm = *label, pid = span_take_last_word(&comm);

	if (pid.len == label->len || !span_strip_prefix(&pid, opening) ||
	    !span_strip_suffix(&pid, closing) || !span_all(pid, is_digit))
		return false;
	*label = comm;
	return true;
}

/* `-    app (812)` from profile and offcputime, or `app [812]` from stackcount. */
static bool add_label(struct span line, struct line_frames *frames)
{
	struct span rest = line;

	if (span_is(span_take_word(&rest), "-") && strip_pid(&rest, "(", ")"))
		generic_frame_comm_name(span_trim_start(rest), frames);
	else if (strip_pid(&line, "[", "]"))
		generic_frame_comm_name(line, frames);
	else
		return false;
	return true;
}

/* What bcc's -f prints for them: `--` parts kernel from user, and `--   --` waker from target. */
static bool add_delimiter(struct span line, struct line_frames *frames)
{
	if (!span_strip_prefix(&line, "--") || (line.len && !span_is(span_trim_start(line), "--")))
		return false;
	line_frames_add_name(frames, line.len ? SPAN("--") : SPAN("-"));
	return true;
}

/* Bare hex could be a word of the name, as in `Face load<Face>`, unless it is long or padded. */
static struct span without_address(struct span line)
{
	struct span rest = line, address = span_take_word(&rest);
	bool marked = span_strip_prefix(&address, "0x");

	rest = span_trim_start(rest);
	if (rest.len && span_all(address, is_hex) &&
	    (marked || address.len >= 8 || line.len - rest.len > ADDRESS_WIDTH))
		return rest;
	return line;
}

static struct span without_offset(struct span symbol)
{
	struct span name = symbol;

	if (!span_strip_number(&name, "+", NULL))
		name = name_without_offset(symbol);
	return name.len ? name : symbol;
}

/* bcc puts ` [module]` only after an offset or [unknown], which tells it from `f [clone .cold]`. */
static struct span without_module(struct span line)
{
	struct span symbol = span_trim_end(span_before(line, span_find_last(line, '[')));

	if (span_ends(line, "]") &&
	    (span_is(symbol, "[unknown]") || without_offset(symbol).len < symbol.len))
		return symbol;
	return line;
}

/* Takes off the `#3 0x4011a5` or `3 [<00000000004011a5>]` that libbpf-tools put first. */
static bool strip_index(struct span *line)
{
	struct span rest = *line, index = span_take_word(&rest), address = span_take_word(&rest);
	bool marked = span_strip_prefix(&index, "#") ? span_strip_prefix(&address, "0x") :
						       span_strip_prefix(&address, "[<") &&
							       span_strip_suffix(&address, ">]");

	if (!marked || !span_all(index, is_digit) || !span_all(address, is_hex))
		return false;
	*line = span_trim_start(rest);
	return true;
}

/* Whether the text ends in libbpf-tools' `(module+0x11a5)`. */
static bool ends_in_place(struct span text)
{
	return span_strip_suffix(&text, ")") && name_without_offset(text).len < text.len;
}

/* libbpf-tools give every symbol an offset. Whatever follows that, or stands alone, is a place. */
static struct span libbpf_symbol(struct span text)
{
	size_t offset = span_search(text, "+0x");
	struct span after = span_from(text, offset);

	if (after.len == 0 || (ends_in_place(after) && !span_has(after, ' ')))
		return SPAN("[unknown]");
	return span_before(text, offset);
}

/* The symbol alone, without what any tracer puts around it. */
static struct span symbol_in(struct span line)
{
	if (strip_index(&line))
		return libbpf_symbol(line);

	struct span text = without_address(line);

	if (text.len < line.len && ends_in_place(text))
		return libbpf_symbol(text);
	strip_python_quotes(&text);
	return without_offset(without_module(text));
}

static void add_java(struct span symbol, enum frame_kind kind, struct line_frames *frames)
{
	struct buffer name = { 0 };

	for (bool inlined = false; symbol.len; inlined = true) {
		struct span method = span_before(symbol, name_find_arrow(symbol));

		symbol = span_from(symbol, method.len);
		span_strip_prefix(&symbol, "->");
		name.len = 0;
		name_add_java(&name, name_without_arguments(method));
		line_frames_add(frames, (struct frame){ .name = buffer_span(&name),
							.kind = inlined	   ? FRAME_INLINED :
								symbol.len ? FRAME_PLAIN :
									     kind });
	}
	buffer_release(&name);
}

static void add_symbol(struct span line, struct line_frames *frames)
{
	/* bcc marks kernel frames with -a. */
	enum frame_kind kind = span_strip_suffix(&line, "_[k]") ? FRAME_KERNEL : FRAME_PLAIN;

	if (span_starts(line, "[Missed ")) /* offwaketime adds an errno, but not with -f. */
		line = span_before(line, span_find(line, ']') + span_has(line, ']'));
	line = symbol_in(line);
	if (span_has(line, '/') && span_has(line, ';'))
		add_java(line, kind, frames);
	else
		line_frames_add(frames, (struct frame){ .name = name_without_arguments(line),
							.kind = kind });
}

void generic_frame_name(struct span line, struct line_frames *frames)
{
	if (stap_frame_is(line))
		stap_frame_name(line, frames);
	else if (!add_label(line, frames) && !add_delimiter(line, frames))
		add_symbol(line, frames);
}

void generic_frame_leak_name(struct span line, struct line_frames *frames)
{
	struct span symbol = line, module = span_take_last_word(&symbol);

	/* An address alone keeps the [unknown] after it. */
	if (span_starts(module, "[") && span_ends(module, "]") && !span_starts(module, "[<") &&
	    symbol.len && !span_starts(span_last_word(symbol), "0x"))
		line = symbol;
	generic_frame_name(line, frames);
}

/* Perl cuts at the last '+', offset or not, and then at the last '(' or '<' after a `::`. */
static struct span cut_as_perl(struct span line)
{
	size_t plus = span_find_last(line, '+');

	if (!span_has(span_from(line, plus), '`'))
		line = span_before(line, plus);
	for (size_t scope = span_search(line, "::"), at = line.len; at-- > scope;)
		if (line.ptr[at] == '(' || line.ptr[at] == '<')
			return span_before(line, at);
	return line.len ? line : SPAN("-");
}

void generic_frame_perl_name(struct span line, struct line_frames *frames)
{
	struct span rest = cut_as_perl(line);
	struct buffer name = { 0 };

	while (span_strip_suffix(&rest, "->"))
		;
	for (bool inlined = false; rest.len; inlined = true) {
		struct span function = span_split_at(&rest, "->");

		span_strip_prefix(&function, "L");
		buffer_set(&name, function);
		buffer_add_string(&name, inlined ? "_[i]" : "");
		if (function.len || rest.len || inlined)
			frames->location =
				profile_add_inlined(frames->profile, frames->location,
						    (struct frame){ .name = buffer_span(&name) });
	}
	buffer_release(&name);
}
