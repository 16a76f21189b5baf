#include "common/tables/intern.h"

#include "common/base/alloc.h"
#include "common/tables/hash.h"

static bool find(const struct intern *table, struct table_probe *probe, struct span text,
		 uint32_t *id)
{
	*probe = table_probe(&table->index, hash_bytes(text.ptr, text.len));
	while (table_next(probe, id))
		if (span_equal(table->texts[*id], text))
			return true;
	return false;
}

bool intern_find(const struct intern *table, struct span text, uint32_t *id)
{
	struct table_probe probe;

	return find(table, &probe, text, id);
}

uint32_t intern_add(struct intern *table, struct span text)
{
	struct table_probe probe;
	uint32_t id;

	if (find(table, &probe, text, &id))
		return id;
	table_insert(&table->index, &probe, table->count);
	ARRAY_RESERVE(table->texts, table->capacity, table->count + 1);
	table->texts[table->count] = arena_copy(&table->bytes, text);
	return (uint32_t)table->count++;
}

void intern_release(struct intern *table)
{
	free(table->texts);
	table_release(&table->index);
	arena_release(&table->bytes);
	*table = (struct intern){ 0 };
}
