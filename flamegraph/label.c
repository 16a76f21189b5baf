#include "flamegraph/label.h"

#include "common/model/shaping/name.h"

/* Where the latest two parts of a qualified name start. */
struct parts {
	size_t scope, own;
};

/* Runtimes put a file after the name: `py::run:/srv/app.py`, `run /srv/app.js:12:3`. */
static struct span without_location(struct span name)
{
	struct span rest = name, last = span_take_last_word(&rest);

	if (last.len < name.len && span_strip_number(&last, ":", NULL))
		return rest;
	return span_until(name, ":/");
}

static size_t separator_length(struct span text)
{
	static const char *const longest_first[] = { ":::", "::", ".", "/", "`" };

	for (size_t i = 0; i < COUNT_OF(longest_first); i++)
		if (span_starts(text, longest_first[i]))
			return strlen(longest_first[i]);
	return 0;
}

/* Whether a part means little without the one before it, as `<init>`, `cold` and `func1` do. */
static bool is_attached(struct span rest)
{
	static const char *const words[] = { "cold", "isra",	 "part", "constprop",
					     "llvm", "lto_priv", "func", "operator",
					     "so",   "js",	 "py" };
	struct span word = span_before(rest, span_leading(rest, is_word));
	bool is_rust_hash = word.len == 17 && word.ptr[0] == 'h' &&
			    span_all(span_from(word, 1), is_hex);

	if (rest.len == 0 || is_digit(rest.ptr[0]) || strchr("<{.", rest.ptr[0]))
		return true;
	word.len -= span_trailing(word, is_digit);
	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (span_is(word, words[i]))
			return true;
	return is_rust_hash;
}

/* The length of the brackets that open this text, with all that they hold. */
static size_t group_length(struct span text)
{
	size_t depth = 0;

	for (size_t at = 0; at < text.len; at++) {
		char c = text.ptr[at];
		bool in_arrow = c == '>' && text.ptr[at - 1] == '-';

		depth += c == '<' || c == '(' || c == '{' || c == '[';
		if (((c == '>' && !in_arrow) || c == ')' || c == '}' || c == ']') && --depth == 0)
			return at + 1;
	}
	return text.len;
}

/* An operator's symbols are no brackets, and the type that it converts to is no new name. */
static size_t operator_length(struct span text)
{
	size_t length = strlen("operator");

	if (!span_starts(text, "operator") || span_leading(text, is_word) > length)
		return 0;
	if (span_starts(text, "operator "))
		return text.len;
	while (length < text.len && strchr("<>=!+-*/%&|^~[](),", text.ptr[length]) &&
	       !(text.ptr[length] == '<' && text.ptr[length - 1] != '<' &&
		 text.ptr[length - 1] != 'r'))
		length++;
	return length;
}

/* Copies a name without its template arguments, and finds the parts of its last word. */
static struct parts copy_parts(struct span rest, struct buffer *out)
{
	struct parts parts = { 0 };
	size_t word = 0;

	for (size_t step; rest.len > 0; rest = span_from(rest, step)) {
		char c = rest.ptr[0];
		bool opens_part = out->len == word || strchr(":./`", out->ptr[out->len - 1]);

		if (c == '<' || c == '(' || c == '{' || c == '[') {
			step = group_length(rest);
			/* Only a template's name comes with a return type but no scope. */
			if (c == '<' && !opens_part && parts.own < word)
				parts = (struct parts){ word, word };
			if (!opens_part && (c == '<' || c == '['))
				continue;
		} else if ((step = separator_length(rest))) {
			if (!is_attached(span_from(rest, step)))
				parts = (struct parts){ parts.own > word ? parts.own : word,
							out->len + step };
		} else if (!(step = operator_length(rest)) &&
			   !(step = span_leading(rest, is_word))) {
			step = 1;
			word = c == ' ' ? out->len + 1 : word;
		}
		buffer_add(out, span_before(rest, step));
	}
	return parts;
}

struct short_labels label_shorten(struct span name, struct buffer *room)
{
	struct short_labels labels = { SPAN(""), SPAN("") };

	room->len = 0;
	if (span_starts(name, "["))
		return labels;

	struct parts parts = copy_parts(name_without_arguments(without_location(name)), room);

	if (room->len - parts.scope < name.len)
		labels.scoped = span_from(buffer_span(room), parts.scope);
	if (parts.own > parts.scope)
		labels.bare = span_from(buffer_span(room), parts.own);
	return labels;
}
