/* apple-name.h - mends the names that Apple's tools give to Rust functions. */
#ifndef FORMATS_TREES_APPLE_NAME_H
#define FORMATS_TREES_APPLE_NAME_H

#include "common/model/shaping/mangled.h"

/* They demangle Rust as if it were C++, which leaves `_$LT$T$GT$::f::h0123456789abcdef`.
 * The result is the symbol itself, or lies in the scratch. */
static inline struct span apple_name(struct span symbol, struct buffer *scratch)
{
	struct span path = span_until(symbol, " (.llvm.");

	scratch->len = 0;
	if (!mangled_looks_so(path))
		return symbol;
	mangled_clean(path, scratch);
	return buffer_span(scratch);
}

#endif
