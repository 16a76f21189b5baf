/* mangled.h - finds and cleans the C++ and Rust names that a tracer left mangled, wholly or in
 * part. What stands around the symbol stays, as in shop`_ZN4shop4sellEi+12 or a mark. */
#ifndef COMMON_MODEL_SHAPING_MANGLED_H
#define COMMON_MODEL_SHAPING_MANGLED_H

#include "common/base/buffer.h"

/* A quick guess, which does not demangle. */
bool mangled_looks_so(struct span name);

/* Adds the clean name to `out`, or else the name as it is. */
void mangled_clean(struct span name, struct buffer *out);

#endif
