#include "common/tables/table.h"

#include "common/base/alloc.h"
#include "common/base/error.h"

static void place(struct table *table, struct table_slot slot)
{
	size_t mask = table->size - 1, at = slot.hash & mask;

	while (table->slots[at].number)
		at = (at + 1) & mask;
	table->slots[at] = slot;
	table->count++;
}

static void grow(struct table *table)
{
	struct table larger = { .size = table->size ? table->size * 2 : 16 };

	larger.slots = alloc_zeroed(larger.size, sizeof(*larger.slots));
	for (size_t i = 0; i < table->size; i++)
		if (table->slots[i].number)
			place(&larger, table->slots[i]);
	free(table->slots);
	*table = larger;
}

void table_insert(struct table *table, const struct table_probe *probe, size_t index)
{
	if (index >= INT32_MAX)
		die("the input holds more than 2^31 distinct names or stacks, which is the limit");
	if (table->count * 4 >= table->size * 3)
		grow(table);
	place(table, (struct table_slot){ probe->hash, (uint32_t)index + 1 });
}

void table_release(struct table *table)
{
	free(table->slots);
	*table = (struct table){ 0 };
}
