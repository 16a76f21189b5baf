#include "formats/blocks/stap-frame.h"

#include "common/model/shaping/demangle.h"
#include "common/model/shaping/name.h"

/* Any part may be empty. */
struct parts {
	struct span address, symbol, module;
};

/* Strings stop at MAXSTRINGLEN, so the line may end anywhere, even within the `+0x`. */
static struct span before_offset(struct span text)
{
	struct span symbol = span_until(text, "+0x");

	if (symbol.len < text.len || span_strip_suffix(&symbol, "+0"))
		return symbol.len ? symbol : text;
	if (span_strip_suffix(&symbol, "+") && symbol.len && is_word(symbol.ptr[symbol.len - 1]) &&
	    !span_ends(symbol, "operator"))
		return symbol;
	return text;
}

/* Takes `[path+0x11a5/0x9000]`, and whatever follows that. */
static struct span module_in(struct span text)
{
	if (!span_strip_prefix(&text, "["))
		return SPAN("");

	struct span path = before_offset(text);

	if (path.len == text.len)
		path = span_before(text, span_find_last(text, ']'));
	return span_basename(path);
}

static struct parts parse(struct span line)
{
	struct parts parts = { SPAN(""), SPAN(""), SPAN("") };

	if (span_strip_prefix(&line, "Returning from:") ||
	    span_strip_prefix(&line, "Returning to  :"))
		line = span_trim_start(line);
	span_strip_suffix(&line, " (inexact)");

	/* Where no symbol is known, the address may stand again in its place. */
	for (struct span rest = line, word; span_is_address(word = span_take_word(&rest));
	     line = rest) {
		parts.address = word;
		rest = span_trim_start(rest);
		if (!span_strip_prefix(&rest, ":")) {
			parts.module = module_in(rest);
			return parts;
		}
		rest = span_trim_start(rest);
	}
	parts.symbol = before_offset(line);
	if (parts.address.len && parts.symbol.len == line.len)
		parts.symbol = span_until(line, " [");
	return parts;
}

bool stap_frame_is(struct span line)
{
	if (!span_is_address(span_take_word(&line)))
		return false;
	line = span_trim_start(line);
	return span_starts(line, ": ") || (span_starts(line, "[") && span_contains(line, "+0x"));
}

/* backtrace() gives a whole stack on one line, leaf first. */
static bool add_addresses(struct span line, struct line_frames *frames)
{
	for (struct span rest = line; rest.len;)
		if (!span_is_address(span_take_word(&rest)))
			return false;
	while (line.len)
		line_frames_add_name(frames, span_take_last_word(&line));
	return true;
}

static void add_module(struct span module, struct line_frames *frames)
{
	struct buffer text = { 0 };

	buffer_printf(&text, "[%.*s]", (int)module.len, module.ptr);
	line_frames_add_name(frames, buffer_span(&text));
	buffer_release(&text);
}

static void add_symbol(struct span symbol, struct line_frames *frames)
{
	struct buffer demangled = { 0 };

	if (demangle(symbol, &demangled))
		symbol = buffer_span(&demangled);
	line_frames_add_name(frames, name_without_arguments(symbol));
	buffer_release(&demangled);
}

void stap_frame_name(struct span line, struct line_frames *frames)
{
	if (add_addresses(line, frames))
		return;

	struct parts parts = parse(line);

	if (span_starts(line, "@")) /* A Lua file, whose path has no argument list. */
		line_frames_add_name(frames, line);
	else if (parts.symbol.len)
		add_symbol(parts.symbol, frames);
	else if (parts.module.len)
		add_module(parts.module, frames);
	else
		line_frames_add_name(frames, parts.address.len ? parts.address : line);
}

void stap_frame_perl_name(struct span line, struct line_frames *frames)
{
	struct parts parts = parse(line);
	struct span kept = span_before(line, span_find_last(line, '+'));

	if (parts.module.len) {
		add_module(parts.module, frames);
		return;
	}
	/* The last '+' is that of libstdc++, not that of the offset. */
	if (span_contains(kept, "+0x") && parts.symbol.len)
		kept = parts.symbol;
	while (span_contains(kept, " : "))
		span_split_at(&kept, " : ");
	line_frames_add_as_perl(frames, kept.len ? kept : SPAN("-"));
}
