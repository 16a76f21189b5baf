#include "common/model/shaping/name.h"

struct span name_without_offset(struct span symbol)
{
	size_t digits = span_trailing(symbol, is_hex);
	struct span name = span_before(symbol, symbol.len - digits);

	return digits && span_strip_suffix(&name, "+0x") ? name : symbol;
}

/* The length of `operator<<` or its kin at this place, whose symbols are not brackets; else 0. */
static size_t operator_length(struct span symbol, size_t at)
{
	static const char *const longest_first[] = { "<=>", "<<=", ">>=", "->*", "()", "[]", "<<",
						     ">>",  "<=",  ">=",  "->",	 "<",  ">" };
	struct span rest = span_from(symbol, at);

	if ((at && is_word(symbol.ptr[at - 1])) || !span_strip_prefix(&rest, "operator"))
		return 0;
	for (size_t i = 0; i < COUNT_OF(longest_first); i++)
		if (span_starts(rest, longest_first[i]))
			return strlen("operator") + strlen(longest_first[i]);
	return 0;
}

/* Returns the offset after the ')' that closes the '(' at this place, or 0 if none does. */
static size_t after_parentheses(struct span symbol, size_t at)
{
	for (size_t depth = 0; at < symbol.len; at++) {
		depth += symbol.ptr[at] == '(';
		if (symbol.ptr[at] == ')' && --depth == 0)
			return at + 1;
	}
	return 0;
}

/* The next top-level '(' or "->" from a top-level place on, or symbol.len. */
static size_t next_top_level(struct span symbol, size_t at)
{
	for (size_t depth = 0, step; at < symbol.len; at += step ? step : 1) {
		char c = symbol.ptr[at];
		bool arrow = c == '-' && span_starts(span_from(symbol, at), "->");

		step = 0;
		if (depth == 0 && (c == '(' || arrow))
			return at;
		if (arrow) {
			step = 2;
		} else if (c == '(') {
			/* Skipped whole, since a '>' in there is a comparison. */
			size_t after = after_parentheses(symbol, at);

			step = (after ? after : symbol.len) - at;
		} else if (c == 'o') {
			step = operator_length(symbol, at);
		} else if (c == '<' || c == '{' || c == '[') {
			depth++;
		} else if ((c == '>' || c == '}' || c == ']') && depth) {
			depth--;
		}
	}
	return symbol.len;
}

static bool continues_name(struct span after)
{
	static const char *const qualifiers[] = { " const",    " volatile", " restrict",
						  " noexcept", " &&",	    " &" };

	if (span_starts(after, ".") || span_starts(after, "/") || span_starts(after, "\\"))
		return true;
	for (size_t i = 0; i < COUNT_OF(qualifiers);)
		i = span_strip_prefix(&after, qualifiers[i]) ? 0 : i + 1;
	return span_starts(after, "::");
}

/* Whether the '(' that comes next is part of a return type, or of a name that is still to come. */
static bool precedes_name(struct span before, struct span inside)
{
	static const char *const keywords[] = { "decltype", "typeof", "__typeof__", "modreq",
						"modopt" };
	struct span text = span_trim_end(before);
	struct span word = span_from(text, text.len - span_trailing(text, is_word));

	for (size_t i = 0; i < COUNT_OF(keywords); i++)
		if (span_is(word, keywords[i]) &&
		    !span_ends(span_before(text, text.len - word.len), "::"))
			return true;
	if (text.len < before.len) /* `void (*handler(int))(char)` */
		return span_starts(inside, "*") || span_starts(inside, "&");
	return span_ends(before, "."); /* Swift's private `Cart.(total in _9F3A)()` */
}

/* Swift names a closure `closure #1 (TYPES) -> TYPE in FUNCTION`. For the '(' at this place,
 * returns where FUNCTION starts, or 0. */
static size_t after_closure_type(struct span symbol, size_t at)
{
	struct span before = span_trim_end(span_before(symbol, at)), rest = span_from(symbol, at);

	if (!span_strip_number(&before, " #", NULL))
		return 0;

	size_t in = span_search(rest, " in ");

	return in < rest.len ? at + in + strlen(" in ") : 0;
}

/* Where the name goes on after the '(' at this place, or 0 if that opens the argument list. */
static size_t resume_after(struct span symbol, size_t at)
{
	size_t after = after_parentheses(symbol, at);

	if (after && (continues_name(span_from(symbol, after)) ||
		      (after < symbol.len &&
		       precedes_name(span_before(symbol, at), span_from(symbol, at + 1)))))
		return after;
	return after_closure_type(symbol, at);
}

struct span name_without_arguments(struct span symbol)
{
	if (!span_has(symbol, '('))
		return symbol;
	for (size_t at = 0, next; (at = next_top_level(symbol, at)) < symbol.len; at = next) {
		next = symbol.ptr[at] == '(' ? resume_after(symbol, at) : at + strlen("->");
		if (next == 0) {
			struct span name = span_trim_end(span_before(symbol, at));

			return name.len ? name : symbol;
		}
	}
	return symbol;
}

size_t name_find_arrow(struct span symbol)
{
	size_t at = span_contains(symbol, "->") ? next_top_level(symbol, 0) : symbol.len;

	while (at < symbol.len && symbol.ptr[at] == '(') {
		size_t after = after_parentheses(symbol, at);

		at = after ? next_top_level(symbol, after) : symbol.len;
	}
	return at;
}

void name_add_java(struct buffer *name, struct span symbol)
{
	if (span_has(symbol, '/'))
		span_strip_prefix(&symbol, "L");
	buffer_add_replacing(name, symbol, ';', ':');
}

struct span name_without_version(struct span symbol)
{
	return span_until(span_until(symbol, "@@"), "@GLIBC");
}

void name_add_module(struct buffer *name, struct span path)
{
	struct span base = span_basename(path);

	if (span_has(base, '\\'))
		base = span_from(base, span_find_last(base, '\\') + 1);
	if (!base.len)
		base = SPAN("unknown");
	buffer_printf(name, span_starts(base, "[") ? "%.*s" : "[%.*s]", SPAN_ARG(base));
}
