/* dict.h - items found by a key of any bytes, and made on its first sight. They move only when
 * some are forgotten. A zeroed one is empty. It belongs to one thread at a time. */
#ifndef COMMON_TABLES_DICT_H
#define COMMON_TABLES_DICT_H

#include "common/base/arena.h"
#include "common/tables/table.h"

/* The key for a number, or for a struct without padding. */
#define DICT_KEY(value) ((struct span){ (const char *)&(value), sizeof(value) })

struct dict {
	void **items; /* In the order of their making. */
	size_t count, capacity;
	size_t kept; /* By the last dict_keep(). */
	struct table index;
	struct arena memory;
};

/* Returns NULL for a key that was never added. */
void *dict_find(const struct dict *dict, struct span key);

/* The key's item. A new one has `size` zeroed bytes. */
void *dict_add(struct dict *dict, struct span key, size_t size);

/* Forgets the items, of `size` bytes each, that fail the test, and frees their memory. */
void dict_keep(struct dict *dict, size_t size, bool (*test)(const void *item));

/* The same, but only once the dict has doubled. So it may be called before each addition. */
static inline void dict_sweep(struct dict *dict, size_t size, bool (*test)(const void *item))
{
	if (dict->count > 2 * dict->kept + 1024)
		dict_keep(dict, size, test);
}

void dict_release(struct dict *dict);

#endif
