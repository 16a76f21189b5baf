/* tree.h - a view's stacks merged into frames, in the order in which they are drawn.
 *
 * Frames refer to each other by index. nodes[TREE_ROOT] is the nameless "all" frame, and a
 * parent's index is lower than its children's, so one backward pass sums anything up the tree.
 * Nothing here recurses. The view must outlive its tree. */
#ifndef COMMON_MODEL_VIEW_TREE_H
#define COMMON_MODEL_VIEW_TREE_H

#include "common/model/view/view.h"

/* The root is nobody's child or sibling, so its index also serves to end those lists. */
enum { TREE_ROOT = 0, TREE_NONE = 0 };

struct node {
	/* Both include the descendants. before is 0 unless the profile is differential. */
	weight_t before, after;
	/* The part of the parent's own `after` that is drawn to the left of this frame: all of it,
	 * except in a flame chart, where it may also lie between the children and after them. */
	weight_t indent;
	uint32_t name; /* The location of its function. */
	uint32_t depth; /* 0 for the root. */
	uint32_t parent;
	uint32_t first_child, last_child, next_sibling; /* Left to right. */
};

struct tree {
	struct node *nodes;
	uint32_t count;
	const struct view *view;
	bool differential;
	weight_t largest_change; /* The most that any frame's own weight rose or fell. */
};

struct tree_options {
	bool reverse; /* Each stack leaf first. */
	bool in_input_order; /* A flame chart: only neighbouring stacks merge. */
	bool mark_wakers; /* For the chain palette: frames above a "--" get the mark _[w]. */
	/* Frames whose `after` is less may be left without children. 0 keeps every frame. */
	weight_t min_weight;
	unsigned threads;
};

/* Takes a view that holds no more than names, and reverses and sorts it. */
void tree_build(struct tree *tree, struct view *view, const struct tree_options *options);
void tree_release(struct tree *tree);

/* Both are empty for the root. */
static inline struct span tree_title(const struct tree *tree, uint32_t node)
{
	return profile_title(tree->view->profile, tree->nodes[node].name);
}

static inline struct span tree_spelling(const struct tree *tree, uint32_t node)
{
	return profile_spelling(tree->view->profile, tree->nodes[node].name);
}

/* The frame's weights without its children's. */
void tree_self(const struct tree *tree, uint32_t node, weight_t *before, weight_t *after);

/* The two ways in which a stack is drawn otherwise than it is. The first leaves out the empty
 * frames at its end, since some profilers end every frame with ";". The second is mark_wakers,
 * in the form that view_rewrite() takes. */
size_t tree_named_depth(const struct profile *profile, const struct stack *stack);
void tree_mark_wakers(void *profile, const struct stack *stack, struct path *marked);

#endif
