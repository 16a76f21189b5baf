/* alloc.h - allocation that cannot fail: running out of memory is a message and exit 1.
 * Everything is released with free(). */
#ifndef COMMON_BASE_ALLOC_H
#define COMMON_BASE_ALLOC_H

#include <stdlib.h>

#include "common/base/span.h"

#define NEVER_NULL __attribute__((returns_nonnull))
#define CACHE_LINE 64
#define HUGE_PAGE ((size_t)2 << 20)

_Noreturn void alloc_failed(void);

NEVER_NULL void *alloc_zeroed(size_t count, size_t size);

/* Uncleared memory that starts on a cache line, which malloc()'s does not. Whole huge pages are
 * asked for as such, which spares 511 page faults in 512, and misses of the TLB. */
NEVER_NULL void *alloc_aligned(size_t size);

/* realloc() for an array. With NULL, it allocates without clearing. */
NEVER_NULL void *alloc_resize(void *array, size_t count, size_t size);

/* A NUL-terminated copy. */
NEVER_NULL char *alloc_string(struct span text);

/* Resizes to at least twice *capacity and at least `needed` items, and updates *capacity. */
NEVER_NULL void *alloc_grow(void *array, size_t *capacity, size_t needed, size_t size);

/* Makes room for `needed` items in an array whose capacity is a size_t. */
#define ARRAY_RESERVE(array, capacity, needed)                                                \
	((needed) > (capacity) ?                                                              \
		 (void)((array) = alloc_grow(array, &(capacity), needed, sizeof(*(array)))) : \
		 (void)0)

/* An array that knows its length. A zeroed one is empty; free() its items. */
#define LIST_OF(...)                    \
	struct {                        \
		__VA_ARGS__ *items;     \
		size_t count, capacity; \
	}

/* The item must not be made from the list's own items or count. */
#define LIST_ADD(list, ...)                                              \
	(ARRAY_RESERVE((list).items, (list).capacity, (list).count + 1), \
	 (list).items[(list).count++] = (__VA_ARGS__))

#define LIST_APPEND(list, more)                   \
	for (size_t i = 0; i < (more).count; i++) \
	LIST_ADD(list, (more).items[i])

#define LIST_SORT(list, compare) \
	((list).count ? qsort((list).items, (list).count, sizeof(*(list).items), compare) : (void)0)

#endif
