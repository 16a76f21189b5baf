/* table.h - a hash index over an array that the caller keeps. A zeroed table is empty.
 *
 *	struct table_probe probe = table_probe(&table, hash);
 *
 *	while (table_next(&probe, &index))
 *		if (equal(items[index], wanted))
 *			return index;
 *	table_insert(&table, &probe, new_index);
 */
#ifndef COMMON_TABLES_TABLE_H
#define COMMON_TABLES_TABLE_H

#include "common/base/span.h"

struct table_slot {
	uint32_t hash;
	uint32_t number; /* The index plus one; 0 marks a free slot. */
};

struct table {
	struct table_slot *slots;
	size_t size, count; /* The size is 0 or a power of two. */
};

struct table_probe {
	const struct table *table;
	uint32_t hash;
	size_t at;
};

/* Uses the low 32 bits of the hash. */
static inline struct table_probe table_probe(const struct table *table, uint64_t hash)
{
	return (struct table_probe){ table, (uint32_t)hash, (uint32_t)hash };
}

/* Yields each index that was inserted with the probe's hash. */
static inline bool table_next(struct table_probe *probe, uint32_t *index)
{
	const struct table *table = probe->table;

	while (table->size) {
		struct table_slot slot = table->slots[probe->at++ & (table->size - 1)];

		if (!slot.number)
			break;
		if (slot.hash == probe->hash) {
			*index = slot.number - 1;
			return true;
		}
	}
	return false;
}

void table_insert(struct table *table, const struct table_probe *probe, size_t index);

void table_release(struct table *table);

#endif
