/* symtab.h - symbols by address, with perf's rules for aliases, missing sizes and overlaps.
 * A zeroed table is empty. It belongs to one thread at a time: even a lookup changes it. */
#ifndef COMMON_SYMBOLS_SYMTAB_H
#define COMMON_SYMBOLS_SYMTAB_H

#include "common/base/arena.h"
#include "common/base/buffer.h"
#include "common/symbols/rbtree.h"

/* In rising order of preference among aliases. */
enum symbol_binding { SYMBOL_WEAK, SYMBOL_LOCAL, SYMBOL_GLOBAL };

struct symbol {
	struct rbtree_node range;
	const char *name; /* Fit to show only once symtab_find() has returned the symbol. */
	const char *first_alias; /* The first name added at this address, as it was added. */
	enum symbol_binding binding;
	bool mangled; /* The name is still to be demangled, */
	bool plt; /* and then to get "@plt". */
	bool from_go_table; /* Its inlined calls then cost nothing to find. */
};

struct symtab {
	struct rbtree tree;
	struct arena memory;
	struct buffer scratch;
};

/* `name` must outlive the table; symtab_keep() makes a copy that does. */
struct symbol *symtab_add(struct symtab *table, uint64_t start, uint64_t size, const char *name);
const char *symtab_keep(struct symtab *table, struct span name);

/* Lets each symbol of size 0 run to the next, then keeps the best name at each address. */
void symtab_settle(struct symtab *table);

/* Returns NULL where no symbol lies. */
struct symbol *symtab_find(struct symtab *table, uint64_t address);

void symtab_release(struct symtab *table);

#endif
