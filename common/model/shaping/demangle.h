/* demangle.h - turns C++ and Rust symbols into the names that perf prints: no argument list, no
 * return type and no Rust hash. Any thread may call it. */
#ifndef COMMON_MODEL_SHAPING_DEMANGLE_H
#define COMMON_MODEL_SHAPING_DEMANGLE_H

#include "common/base/buffer.h"

/* Adds the name to `out`. For a symbol that is not mangled, adds nothing and returns false. */
bool demangle(struct span symbol, struct buffer *out);

/* The same with the argument list, as addr2line prints it. */
bool demangle_with_arguments(struct span symbol, struct buffer *out);

/* As demangle(), but never takes the symbol for C++. */
bool demangle_rust(struct span symbol, struct buffer *out);

#endif
