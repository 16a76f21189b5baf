/* intern.h - gives each distinct byte string a small id, counting up from 0.
 * A zeroed table is empty. It belongs to one thread. */
#ifndef COMMON_TABLES_INTERN_H
#define COMMON_TABLES_INTERN_H

#include "common/base/arena.h"
#include "common/tables/table.h"

struct intern {
	struct span *texts; /* By id. Not NUL-terminated; the bytes never move. */
	size_t count, capacity;
	struct table index;
	struct arena bytes;
};

/* Copies text on first sight, so the caller may reuse its bytes at once. */
uint32_t intern_add(struct intern *table, struct span text);

bool intern_find(const struct intern *table, struct span text, uint32_t *id);

void intern_release(struct intern *table);

#endif
