#include "flamegraph/terminal/callers.h"

#include "common/model/path.h"

/* One stack, on its way from its leaf to its root. */
struct trail {
	weight_t before, after;
	uint32_t next; /* A node of the source; the root once none is left. */
	uint32_t child; /* The node of the reversed tree that it goes to next. */
};

/* The trails that have come as far as a node, until they go on to its children. */
struct range {
	uint32_t start, count;
};

static uint32_t add_node(struct callers *callers, struct node node)
{
	uint32_t id = callers->tree.count++;

	ARRAY_RESERVE(callers->tree.nodes, callers->capacity, callers->tree.count);
	callers->tree.nodes[id] = node;
	LIST_ADD(callers->ranges, (struct range){ 0 });
	return id;
}

void callers_start(struct callers *callers, const struct tree *source)
{
	const struct node *root = &source->nodes[TREE_ROOT];

	*callers = (struct callers){
		.tree = { .view = source->view, .differential = source->differential },
		.source = source,
		.child_named = alloc_zeroed(view_locations(source->view), sizeof(uint32_t)),
	};
	for (uint32_t id = 0; id < source->count; id++) {
		struct trail trail = { .next = id };

		tree_self(source, id, &trail.before, &trail.after);
		if (trail.before || trail.after)
			LIST_ADD(callers->trails, trail);
	}
	callers->spare = alloc_zeroed(callers->trails.count, sizeof(struct trail));
	add_node(callers,
		 (struct node){ .before = root->before, .after = root->after, .name = root->name });
	callers->ranges.items[TREE_ROOT].count = (uint32_t)callers->trails.count;
}

void callers_release(struct callers *callers)
{
	tree_release(&callers->tree);
	free(callers->trails.items);
	free(callers->spare);
	free(callers->ranges.items);
	free(callers->child_named);
}

static void advance(struct callers *callers, uint32_t parent, struct trail *trail)
{
	const struct node *frame = &callers->source->nodes[trail->next];
	uint32_t *child = &callers->child_named[frame->name];

	if (*child == TREE_NONE)
		*child = add_node(callers,
				  (struct node){ .name = frame->name,
						 .depth = callers->tree.nodes[parent].depth + 1,
						 .parent = parent });
	callers->tree.nodes[*child].before += trail->before;
	callers->tree.nodes[*child].after += trail->after;
	callers->ranges.items[*child].count++;
	trail->next = frame->parent;
	trail->child = *child;
}

static int by_name(const void *left, const void *right, void *tree)
{
	return span_compare(tree_spelling(tree, *(const uint32_t *)left),
			    tree_spelling(tree, *(const uint32_t *)right));
}

/* Links the nodes from `first` on, and gives each an empty range with room for its trails. */
static void adopt(struct callers *callers, uint32_t parent, uint32_t first, weight_t indent)
{
	struct node *nodes = callers->tree.nodes;
	uint32_t *link = &nodes[parent].first_child, start = callers->ranges.items[parent].start;
	struct path children = { 0 };

	for (uint32_t id = first; id < callers->tree.count; id++)
		path_push(&children, id);
	if (children.depth > 1)
		qsort_r(children.frames, children.depth, sizeof(uint32_t), by_name, &callers->tree);
	for (size_t i = 0; i < children.depth; i++) {
		uint32_t id = children.frames[i], count = callers->ranges.items[id].count;

		*link = nodes[parent].last_child = id;
		link = &nodes[id].next_sibling;
		nodes[id].indent = indent;
		callers->child_named[nodes[id].name] = TREE_NONE;
		callers->ranges.items[id] = (struct range){ start, 0 };
		start += count;
	}
	path_release(&children);
}

static void branch(struct callers *callers, uint32_t node)
{
	struct range range = callers->ranges.items[node];
	uint32_t first = callers->tree.count, going_on = 0;
	weight_t ended = 0;

	for (uint32_t i = range.start; i < range.start + range.count; i++) {
		if (callers->trails.items[i].next == TREE_ROOT) {
			ended += callers->trails.items[i].after;
			continue;
		}
		callers->spare[going_on] = callers->trails.items[i];
		advance(callers, node, &callers->spare[going_on++]);
	}
	adopt(callers, node, first, ended);
	for (uint32_t i = 0; i < going_on; i++) {
		struct range *to = &callers->ranges.items[callers->spare[i].child];

		callers->trails.items[to->start + to->count++] = callers->spare[i];
	}
	callers->ranges.items[node].count = 0;
}

void callers_grow(struct callers *callers, uint32_t node, unsigned parts)
{
	const struct node *top = &callers->tree.nodes[node];
	weight_t least = (top->after ? top->after : top->before) / (parts + 1);
	struct path pending = { 0 };

	for (path_push(&pending, node); pending.depth;) {
		uint32_t id = pending.frames[--pending.depth];

		if (callers->ranges.items[id].count)
			branch(callers, id);

		const struct node *nodes = callers->tree.nodes;

		for (id = nodes[id].first_child; id != TREE_NONE; id = nodes[id].next_sibling)
			if (nodes[id].after >= least || nodes[id].before >= least)
				path_push(&pending, id);
	}
	path_release(&pending);
}
