#include "common/model/view/tree.h"

#include "common/model/view/sort.h"
#include "common/tables/hash.h"

/* Until sum_upwards(), each frame's weights are only its own. */
struct builder {
	struct tree *tree;
	const struct view *view;
	const struct tree_options *options;
	size_t capacity;
	struct path open; /* The frames of the latest stack, without the root. */
	struct table
		later_children; /* By parent and name: every frame that is not a first child. */
	size_t narrow_from; /* The depth from which the latest stacks together are under min_weight.
			     */
	uint32_t nodes_before_narrow;
	struct path marked; /* Room for tree_mark_wakers(). */
};

static uint32_t add_child(struct builder *builder, uint32_t parent_id, uint32_t name)
{
	struct tree *tree = builder->tree;
	uint32_t id = tree->count++;

	if (id == UINT32_MAX - 1)
		die("the profile has too many frames to draw");
	ARRAY_RESERVE(tree->nodes, builder->capacity, tree->count);

	struct node *parent = &tree->nodes[parent_id];

	tree->nodes[id] = (struct node){
		.indent = parent->after,
		.name = name,
		.depth = parent->depth + 1,
		.parent = parent_id,
	};
	if (parent->first_child == TREE_NONE)
		parent->first_child = id;
	else
		tree->nodes[parent->last_child].next_sibling = id;
	parent->last_child = id;
	return id;
}

/* A frame's stacks need not be neighbours: `f.cold 1` sorts between `f 1` and `f;g 1`. */
static uint32_t child_named(struct builder *builder, uint32_t parent, uint32_t name)
{
	const struct node *nodes = builder->tree->nodes;
	uint32_t id = nodes[parent].first_child;

	if (id == TREE_NONE || builder->options->in_input_order)
		return add_child(builder, parent, name);
	if (nodes[id].name == name)
		return id;

	const uint32_t key[] = { parent, name };
	struct table_probe probe = table_probe(&builder->later_children,
					       hash_bytes(key, sizeof(key)));

	while (table_next(&probe, &id))
		if (nodes[id].parent == parent && nodes[id].name == name)
			return id;
	id = add_child(builder, parent, name);
	table_insert(&builder->later_children, &probe, id);
	return id;
}

/* Returns the frame that the names lead to. The first `shared` are those of the previous call. */
static struct node *descend(struct builder *builder, const uint32_t *names, size_t depth,
			    size_t shared)
{
	struct path *open = &builder->open;
	size_t most = lesser(open->depth, depth);

	open->depth = lesser(shared, most);
	while (open->depth < most &&
	       builder->tree->nodes[open->frames[open->depth]].name == names[open->depth])
		open->depth++;

	uint32_t id = open->depth ? open->frames[open->depth - 1] : TREE_ROOT;

	while (open->depth < depth) {
		id = child_named(builder, id, names[open->depth]);
		path_push(open, id);
	}
	return &builder->tree->nodes[id];
}

size_t tree_named_depth(const struct profile *profile, const struct stack *stack)
{
	size_t depth = stack->depth;

	while (depth > 0 && profile_title(profile, stack->frames[depth - 1]).len == 0)
		depth--;
	return depth;
}

/* Sets narrow_from for a stack. With --reverse, that is a small share of its depth. */
static void find_narrow_frame(struct builder *builder, size_t index)
{
	const struct view *view = builder->view;
	const struct stack *stack = view->stacks[index];

	if (stack->shared < builder->narrow_from) {
		/* Take in the next stacks until they weigh enough, and see what all share. */
		weight_t sum = stack->weight;
		size_t wide = stack->depth;

		while (sum < builder->options->min_weight && wide > stack->shared) {
			const struct stack *next = ++index < view->count ? view->stacks[index] :
									   NULL;

			wide = next ? lesser(wide, next->shared) : 0;
			sum += next ? next->weight : 0;
		}
		builder->narrow_from = (wide > stack->shared ? wide : stack->shared) + 1;
		builder->nodes_before_narrow = builder->tree->count;
	}
}

/* Stops at the first narrow frame. But one that was made for its own line, which may sort apart,
 * may yet be wide with that, and so gets its children. */
static struct node *descend_while_wide(struct builder *builder, size_t index)
{
	const struct tree *tree = builder->tree;
	const struct stack *stack = builder->view->stacks[index];
	size_t named = stack->depth;

	find_narrow_frame(builder, index);
	/* The far end of a stack is a cache miss, and matters only after an empty frame. */
	if (stack->frames[lesser(builder->narrow_from + 1, named) - 1] ==
	    tree->nodes[TREE_ROOT].name)
		named = tree_named_depth(builder->view->profile, stack);

	size_t depth = lesser(builder->narrow_from, named);
	struct node *node = descend(builder, stack->frames, depth, stack->shared);

	return depth < named && node < tree->nodes + builder->nodes_before_narrow ?
		       descend(builder, stack->frames, depth + 1, depth) :
		       node;
}

static uint32_t waker_name(struct profile *profile, uint32_t name)
{
	struct span text = profile_title(profile, name);

	return profile_add_frame(profile, (struct frame){ .name = text, .kind = FRAME_WAKER });
}

/* As in flamegraph.pl, a "--" parts two stacks only if there are frames on both of its sides,
 * and a stack that has no waker gets one on top. */
void tree_mark_wakers(void *profile, const struct stack *stack, struct path *marked)
{
	uint32_t separator = profile_name(profile, SPAN("--"));
	bool woken = false, parts = false;

	marked->depth = 0;
	for (size_t i = 0; i < stack->depth; i++) {
		uint32_t name = stack->frames[i];

		parts = !parts && name == separator && i > 0 && i + 1 < stack->depth;
		path_push(marked, woken && !parts ? waker_name(profile, name) : name);
		woken |= parts;
	}
	if (!woken)
		path_push(marked, separator);
}

static void add_stack(struct builder *builder, size_t index)
{
	const struct stack *stack = builder->view->stacks[index];
	struct node *leaf;

	if (builder->options->mark_wakers) {
		tree_mark_wakers(builder->view->profile, stack, &builder->marked);
		leaf = descend(builder, builder->marked.frames, builder->marked.depth, 0);
	} else {
		leaf = descend_while_wide(builder, index);
	}
	leaf->before += stack->before;
	leaf->after += stack->weight;
}

static weight_t largest_change(const struct tree *tree)
{
	weight_t largest = 0;

	for (const struct node *node = tree->nodes; node < tree->nodes + tree->count; node++) {
		weight_t change = node->after > node->before ? node->after - node->before :
							       node->before - node->after;

		largest = change > largest ? change : largest;
	}
	return largest;
}

static void sum_upwards(struct tree *tree)
{
	for (uint32_t id = tree->count - 1; id != TREE_ROOT; id--) {
		const struct node *node = &tree->nodes[id];

		tree->nodes[node->parent].before += node->before;
		tree->nodes[node->parent].after += node->after;
	}
}

static bool reverse_stack(void *profile, struct stack *stack)
{
	size_t depth = tree_named_depth(profile, stack);

	for (size_t i = 0; i < depth / 2; i++) {
		uint32_t name = stack->frames[i];

		stack->frames[i] = stack->frames[depth - 1 - i];
		stack->frames[depth - 1 - i] = name;
	}
	stack->depth = depth ? (uint32_t)depth : 1;
	return true;
}

void tree_build(struct tree *tree, struct view *view, const struct tree_options *options)
{
	struct profile *profile = view->profile;
	struct builder builder = {
		.tree = tree,
		.view = view,
		.options = options,
		.narrow_from = SIZE_MAX,
	};

	if (options->reverse)
		view_filter(view, reverse_stack, profile);
	view_sort(view, options->in_input_order ? ORDER_BY_ARRIVAL : ORDER_BY_LINE,
		  options->threads);

	*tree = (struct tree){ .view = view, .differential = view->differential };
	ARRAY_RESERVE(tree->nodes, builder.capacity, 1);
	tree->nodes[tree->count++] = (struct node){ .name = profile_name(profile, SPAN("")) };
	for (size_t i = 0; i < view->count; i++) {
		view_prefetch(view, i);
		add_stack(&builder, i);
	}
	if (tree->differential)
		tree->largest_change = largest_change(tree);
	sum_upwards(tree);

	path_release(&builder.open);
	path_release(&builder.marked);
	table_release(&builder.later_children);
}

void tree_release(struct tree *tree)
{
	free(tree->nodes);
	*tree = (struct tree){ 0 };
}

void tree_self(const struct tree *tree, uint32_t node, weight_t *before, weight_t *after)
{
	*before = tree->nodes[node].before;
	*after = tree->nodes[node].after;
	for (uint32_t id = tree->nodes[node].first_child; id != TREE_NONE;
	     id = tree->nodes[id].next_sibling) {
		*before -= tree->nodes[id].before;
		*after -= tree->nodes[id].after;
	}
}
