/* arena.h - many small allocations that never move and are freed together.
 * A zeroed arena is empty. It belongs to one thread. */
#ifndef COMMON_BASE_ARENA_H
#define COMMON_BASE_ARENA_H

#include "common/base/span.h"

struct arena {
	struct arena_page *pages;
	size_t used, size; /* Of the newest page. */
};

/* The memory is not cleared, and is aligned for any type. */
void *arena_alloc(struct arena *arena, size_t size);

/* The copy is not NUL-terminated. */
struct span arena_copy(struct arena *arena, struct span text);

/* Takes over the memory of `other`, which is left empty. */
void arena_adopt(struct arena *arena, struct arena *other);

void arena_release(struct arena *arena);

#endif
