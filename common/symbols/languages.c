#include "common/symbols/languages.h"

#include "common/model/shaping/demangle.h"

/* camlStdlib__List__$40_12 is Stdlib.List.@_12 */
static bool demangle_ocaml(struct span symbol, struct buffer *name)
{
	uint64_t code = 0;

	if (!span_strip_prefix(&symbol, "caml") || !symbol.len || symbol.ptr[0] < 'A' ||
	    symbol.ptr[0] > 'Z')
		return false;
	while (symbol.len > 0) {
		bool escape = symbol.len >= 3 && symbol.ptr[0] == '$' &&
			      span_to_hex(span_slice(symbol, 1, 3), &code);

		if (span_strip_prefix(&symbol, "__")) {
			buffer_add_byte(name, '.');
		} else {
			buffer_add_byte(name, escape ? (char)code : symbol.ptr[0]);
			symbol = span_from(symbol, escape ? 3 : 1);
		}
	}
	return true;
}

/* Ljava/lang/String;charAt(I)C is java.lang.String.charAt */
static bool demangle_java(struct span symbol, struct buffer *name)
{
	if (!span_has(symbol, ')') || !span_strip_prefix(&symbol, "L"))
		return false;

	struct span method = span_before(symbol, span_find(symbol, '('));

	if (!span_has(method, ';'))
		return false;
	buffer_add_replacing(name, span_split(&method, ';'), '/', '.');
	if (method.len > 0 && is_letter(method.ptr[0]))
		buffer_add_byte(name, '.');
	buffer_add(name, method);
	return true;
}

void languages_add_name(struct buffer *name, const char *symbol)
{
	struct span text = span_of(symbol);

	if (!demangle(text, name) && !demangle_ocaml(text, name) && !demangle_java(text, name))
		buffer_add(name, text);
}
