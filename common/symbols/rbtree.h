/* rbtree.h - a red-black tree of address ranges, ordered by their starts.
 *
 * Ranges may overlap: a JIT reuses addresses, and `_init` runs on over the PLT. perf then names
 * whichever range it meets first on the way down its own red-black tree. This one is balanced by
 * the same textbook rules, so that the same insertions give the same shape and the same names. */
#ifndef COMMON_SYMBOLS_RBTREE_H
#define COMMON_SYMBOLS_RBTREE_H

#include <stdbool.h>
#include <stdint.h>

/* Embedded in what it orders. The tree allocates nothing. */
struct rbtree_node {
	uint64_t start, end; /* `end` is exclusive, but an empty range holds its start. */
	struct rbtree_node *child[2], *parent;
	bool red;
};

struct rbtree {
	struct rbtree_node *root;
};

/* Nodes with equal starts stay in the order of their insertion. */
void rbtree_insert(struct rbtree *tree, struct rbtree_node *node);
void rbtree_remove(struct rbtree *tree, struct rbtree_node *node);

/* Returns NULL when there is no such node. */
struct rbtree_node *rbtree_find(const struct rbtree *tree, uint64_t address);

#endif
