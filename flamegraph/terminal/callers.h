/* callers.h - a tree turned round, so that each function has its callers as children.
 *
 * Reversed stacks share few frames, so the whole of it would take a second and far more memory than
 * the profile. It grows only as far as it is shown. */
#ifndef FLAMEGRAPH_TERMINAL_CALLERS_H
#define FLAMEGRAPH_TERMINAL_CALLERS_H

#include "common/model/view/tree.h"

struct callers {
	struct tree tree;

	/* Private. */
	const struct tree *source;
	LIST_OF(struct trail) trails;
	struct trail *spare; /* Room to reorder them in. */
	LIST_OF(struct range) ranges; /* By node. */
	uint32_t *child_named; /* By name, while a node is being given its children. */
	size_t capacity; /* Of the nodes. */
};

/* The source must outlive it. */
void callers_start(struct callers *callers, const struct tree *source);
void callers_release(struct callers *callers);

/* Gives children to a node, and to all under it that weigh 1 / `parts` of it or more. May move the
 * nodes. */
void callers_grow(struct callers *callers, uint32_t node, unsigned parts);

#endif
