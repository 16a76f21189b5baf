/* symtab.h - symbols by address, with perf's rules for aliases, missing sizes and overlaps.
 * A zeroed table is empty. It belongs to one thread at a time: even a lookup changes it.
 *
 * Where symbols overlap, perf's answer depends on the shape of its tree (rbtree.h). That is slow to
 * build and seldom matters, so a sorted array answers whatever it can. */
#ifndef COMMON_SYMBOLS_SYMTAB_H
#define COMMON_SYMBOLS_SYMTAB_H

#include "common/base/alloc.h"
#include "common/base/arena.h"
#include "common/base/buffer.h"
#include "common/symbols/rbtree.h"

/* In rising order of preference among aliases. */
enum symbol_binding { SYMBOL_WEAK, SYMBOL_LOCAL, SYMBOL_GLOBAL };

struct symbol {
	struct rbtree_node range;
	const char *name; /* Fit to show once symtab_find() has returned the symbol. */
	const char *first_alias; /* The first name added at this address, as it was added. */
	enum symbol_binding binding;
	bool mangled; /* The name is still to be demangled, */
	bool plt; /* and then to get "@plt". */
	bool from_go_table; /* Its inlined calls then cost nothing to find. */
	bool in_tree;
};

struct symtab_entry {
	uint64_t start;
	uint64_t reach; /* The last address of it or of any before it. */
	struct symbol *symbol;
};

struct symtab {
	LIST_OF(struct symtab_entry) entries;
	size_t sorted; /* Those added since symtab_sort() follow so many. */

	/* Private. The addresses are cut into equal parts, about one to an entry. Each has the last
	 * entry that starts before it, which leaves a search a step or two. */
	uint32_t *parts;
	unsigned part_bits;
	LIST_OF(struct symbol *) changes; /* Each is still to go into the tree, or out again. */
	struct rbtree tree;
	struct arena memory;
	struct buffer scratch;
};

/* `name` must outlive the table; symtab_keep() makes a copy that does. */
struct symbol *symtab_add(struct symtab *table, uint64_t start, uint64_t size, const char *name);
const char *symtab_keep(struct symtab *table, struct span name);

/* After the last symbol is added or shortened. */
void symtab_sort(struct symtab *table);

/* Sorts, lets each symbol of size 0 run to the next, and keeps the best name at each address. */
void symtab_settle(struct symtab *table);

/* Returns NULL where no symbol lies. */
struct symbol *symtab_find(struct symtab *table, uint64_t address);

/* The addresses for which symtab_find() is sure to give the same: those of one symbol, or of none.
 */
struct symtab_group {
	size_t number; /* Up to the count of entries; SYMTAB_NO_GROUP where symbols overlap. */
	uint64_t address; /* One that stands for them all. */
};

#define SYMTAB_NO_GROUP SIZE_MAX

/* Once the table is sorted for good, any thread may ask this at any time. */
struct symtab_group symtab_group_of(const struct symtab *table, uint64_t address);

void symtab_release(struct symtab *table);

#endif
