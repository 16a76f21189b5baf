/* name.h - the rules that turn a symbol into a frame's name. Each takes linear time. */
#ifndef COMMON_MODEL_SHAPING_NAME_H
#define COMMON_MODEL_SHAPING_NAME_H

#include "common/base/buffer.h"

/* Drops a final `+0x1f`. */
struct span name_without_offset(struct span symbol);

/* Drops `@@OPENSSL_3.0.0` or `@GLIBC_2.2.5`. */
struct span name_without_version(struct span symbol);

/* Cuts at the first top-level '(' that opens an argument list, and drops the blanks before it.
 * Top-level is outside <>, {} and []. Parentheses before the function's own name belong to it, as
 * in `(anonymous namespace)::f`, `http.(*Client).Do`, `decltype(auto) f`, `/opt (old)/a.js` and
 * `closure #1 (Int) -> () in f`. A name that would vanish stays whole. */
struct span name_without_arguments(struct span symbol);

/* JIT maps write inlined calls as `caller->callee`. Returns where the first top-level arrow is,
 * or symbol.len. */
size_t name_find_arrow(struct span symbol);

/* Adds a JVM's symbol in the form that Java's flame graphs have: `java/util/Map:::get` for
 * `Ljava/util/Map;::get`. */
void name_add_java(struct buffer *name, struct span symbol);

/* Adds the name for a frame that has only its module's path: `[libc.so.6]`, or `[unknown]`. */
void name_add_module(struct buffer *name, struct span path);

#endif
