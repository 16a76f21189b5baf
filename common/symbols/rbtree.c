#include "common/symbols/rbtree.h"

#include <assert.h>
#include <stddef.h>

enum { LEFT, RIGHT };

static bool is_red(const struct rbtree_node *node)
{
	return node && node->red;
}

static int side_of(const struct rbtree_node *node)
{
	assert(node->parent);
	return node->parent->child[RIGHT] == node;
}

static struct rbtree_node *leftmost(struct rbtree_node *node)
{
	while (node && node->child[LEFT])
		node = node->child[LEFT];
	return node;
}

static void adopt(struct rbtree_node *parent, int side, struct rbtree_node *child)
{
	parent->child[side] = child;
	if (child)
		child->parent = parent;
}

/* Hangs `heir`, which may be NULL, where `node` hung. */
static void replace(struct rbtree *tree, const struct rbtree_node *node, struct rbtree_node *heir)
{
	if (node->parent) {
		adopt(node->parent, side_of(node), heir);
		return;
	}
	tree->root = heir;
	if (heir)
		heir->parent = NULL;
}

/* Rotates `node` up into its parent's place. */
static void lift(struct rbtree *tree, struct rbtree_node *node)
{
	struct rbtree_node *parent = node->parent;
	int side = side_of(node);

	replace(tree, parent, node);
	adopt(parent, side, node->child[!side]);
	adopt(node, !side, parent);
}

static void repair_double_red(struct rbtree *tree, struct rbtree_node *node)
{
	while (is_red(node->parent)) {
		struct rbtree_node *parent = node->parent, *grandparent = parent->parent;
		struct rbtree_node *uncle = grandparent->child[!side_of(parent)];

		grandparent->red = true;
		if (is_red(uncle)) {
			parent->red = uncle->red = false;
			node = grandparent;
			continue;
		}
		if (side_of(node) != side_of(parent)) {
			lift(tree, node);
			parent = node;
		}
		lift(tree, parent);
		parent->red = false;
		break;
	}
	tree->root->red = false;
}

void rbtree_insert(struct rbtree *tree, struct rbtree_node *node)
{
	struct rbtree_node *parent = NULL, **link = &tree->root;

	while (*link) {
		parent = *link;
		link = &parent->child[node->start >= parent->start];
	}
	node->child[LEFT] = node->child[RIGHT] = NULL;
	node->parent = parent;
	node->red = true;
	*link = node;
	repair_double_red(tree, node);
}

/* The paths through `parent`'s child on `side` have one black node too few. */
static void repair_missing_black(struct rbtree *tree, struct rbtree_node *parent, int side)
{
	for (;;) {
		struct rbtree_node *sibling = parent->child[!side];

		if (sibling->red) {
			lift(tree, sibling);
			sibling->red = false;
			parent->red = true;
			sibling = parent->child[!side];
		}
		if (is_red(sibling->child[LEFT]) || is_red(sibling->child[RIGHT])) {
			if (!is_red(sibling->child[!side])) {
				sibling = sibling->child[side];
				lift(tree, sibling);
			}
			lift(tree, sibling);
			sibling->red = parent->red;
			sibling->child[LEFT]->red = sibling->child[RIGHT]->red = false;
			return;
		}
		sibling->red = true;
		if (parent->red || !parent->parent) {
			parent->red = false;
			return;
		}
		side = side_of(parent);
		parent = parent->parent;
	}
}

void rbtree_remove(struct rbtree *tree, struct rbtree_node *node)
{
	/* A node with two children gives its place to its successor, which has one at most. */
	struct rbtree_node *leaver = node->child[LEFT] && node->child[RIGHT] ?
					     leftmost(node->child[RIGHT]) :
					     node;
	struct rbtree_node *orphan = leaver->child[!leaver->child[LEFT]], *parent = leaver->parent;
	int side = parent ? side_of(leaver) : LEFT;
	bool was_red = leaver->red;

	replace(tree, leaver, orphan);
	if (leaver != node) {
		replace(tree, node, leaver);
		adopt(leaver, LEFT, node->child[LEFT]);
		adopt(leaver, RIGHT, node->child[RIGHT]);
		leaver->red = node->red;
		if (parent == node)
			parent = leaver;
	}
	if (orphan)
		orphan->red = false;
	else if (!was_red && parent)
		repair_missing_black(tree, parent, side);
}

struct rbtree_node *rbtree_find(const struct rbtree *tree, uint64_t address)
{
	struct rbtree_node *node = tree->root;

	while (node && address != node->start && (address < node->start || address >= node->end))
		node = node->child[address > node->start];
	return node;
}
