/* build-id.h - the hash by which a linker tells one build of a binary from another. */
#ifndef COMMON_SYMBOLS_BUILD_ID_H
#define COMMON_SYMBOLS_BUILD_ID_H

#include "common/base/buffer.h"

#define BUILD_ID_MAX 20 /* perf keeps no more. */

/* A zeroed one is unknown. */
struct build_id {
	uint8_t bytes[BUILD_ID_MAX]; /* Zero past len. */
	uint32_t len; /* Wide enough to leave no padding in a key. */
};

struct build_id build_id_of(struct span bytes);

/* Finds it among ELF notes in this machine's byte order. */
struct build_id build_id_in_notes(struct span notes);

/* Ignores the lengths, since older versions of perf pad a short id with zeros. */
bool build_id_equal(const struct build_id *a, const struct build_id *b);

/* To and from hexadecimal. Any other text gives an unknown one. */
void build_id_add_digits(struct buffer *text, const struct build_id *id);
struct build_id build_id_in_digits(struct span digits);

/* Adds "/.build-id/ab/cdef...". */
void build_id_add_path(struct buffer *path, const struct build_id *id);

/* Adds the path of `file` in the cache that `perf record` fills: ~/.debug, or .debug in symfs. */
void build_id_add_cache_path(struct buffer *path, const struct build_id *id, const char *symfs,
			     const char *file);

#endif
