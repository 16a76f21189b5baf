#include "common/tables/dict.h"

#include "common/base/alloc.h"
#include "common/tables/hash.h"

/* An item lies between the span of its key and the key's bytes. */
static void *search(const struct dict *dict, struct span key, struct table_probe *probe)
{
	uint32_t index;

	*probe = table_probe(&dict->index, hash_bytes(key.ptr, key.len));
	while (table_next(probe, &index))
		if (span_equal(((struct span *)dict->items[index])[-1], key))
			return dict->items[index];
	return NULL;
}

void *dict_find(const struct dict *dict, struct span key)
{
	return search(dict, key, &(struct table_probe){ 0 });
}

void *dict_add(struct dict *dict, struct span key, size_t size)
{
	struct table_probe probe;
	void *item = search(dict, key, &probe);

	if (item)
		return item;

	struct span *copy = arena_alloc(&dict->memory, sizeof(*copy) + size);

	*copy = arena_copy(&dict->memory, key);
	table_insert(&dict->index, &probe, dict->count);
	ARRAY_RESERVE(dict->items, dict->capacity, dict->count + 1);
	return dict->items[dict->count++] = memset(copy + 1, 0, size);
}

void dict_keep(struct dict *dict, size_t size, bool (*test)(const void *item))
{
	struct dict kept = { 0 };

	for (size_t i = 0; i < dict->count; i++)
		if (test(dict->items[i]))
			memcpy(dict_add(&kept, ((struct span *)dict->items[i])[-1], size),
			       dict->items[i], size);
	dict_release(dict);
	*dict = kept;
	dict->kept = kept.count;
}

void dict_release(struct dict *dict)
{
	free(dict->items);
	table_release(&dict->index);
	arena_release(&dict->memory);
}
