#include "formats/trees/apple-name.h"

#include "common/model/shaping/demangle.h"

#define HASH_DIGITS 16

struct span apple_name(struct span symbol, struct buffer *scratch)
{
	struct span path = span_until(symbol, " (.llvm.");
	struct buffer mangled = { 0 };

	scratch->len = 0;
	if (span_trailing(path, is_hex) != HASH_DIGITS ||
	    !span_ends(span_before(path, path.len - HASH_DIGITS), "::h"))
		return demangle(symbol, scratch) ? buffer_span(scratch) : symbol;

	/* Mangled again, it is a symbol like any other. */
	buffer_add_string(&mangled, "_ZN");
	while (path.len) {
		struct span part = span_split(&path, ':');

		span_strip_prefix(&path, ":");
		buffer_printf(&mangled, "%zu", part.len);
		buffer_add(&mangled, part);
	}
	buffer_add_byte(&mangled, 'E');
	if (demangle(buffer_span(&mangled), scratch))
		symbol = buffer_span(scratch);
	buffer_release(&mangled);
	return symbol;
}
