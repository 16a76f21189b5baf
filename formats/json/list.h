/* list.h - an array that knows its length. A zeroed one is empty; free() its items. */
#ifndef FORMATS_JSON_LIST_H
#define FORMATS_JSON_LIST_H

#include "common/base/alloc.h"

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

/* For a comparison. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
