/* languages.h - demangles every kind of symbol that perf does: C++ and Rust, OCaml, and the Java
 * methods in the files that `perf inject --jit` writes. */
#ifndef COMMON_SYMBOLS_LANGUAGES_H
#define COMMON_SYMBOLS_LANGUAGES_H

#include "common/base/buffer.h"

/* Adds the name, or the symbol as it is if it is not mangled. */
void languages_add_name(struct buffer *name, const char *symbol);

#endif
