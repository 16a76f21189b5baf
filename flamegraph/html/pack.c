#include "flamegraph/html/pack.h"

#include "common/tables/intern.h"

struct name {
	struct span text;
	uint32_t id;
};

struct packer {
	const struct tree *tree;
	weight_t unit;
	struct name *names; /* As the page numbers them. */
	size_t name_count;
	uint32_t *number_of_id;
	/* The steps from the last stack to the frame that is being visited. */
	uint32_t drops, pushes;
	size_t stack_count;
	struct {
		struct buffer drops, pushes, names, after, before;
	} columns;
};

static void add_number(struct buffer *out, weight_t number)
{
	for (; number >= 0x80; number >>= 7)
		buffer_add_byte(out, (char)(number | 0x80));
	buffer_add_byte(out, (char)number);
}

static void move_bytes(struct buffer *out, struct buffer *from)
{
	buffer_add(out, buffer_span(from));
	buffer_release(from);
}

static void move_text(struct buffer *out, struct buffer *from)
{
	add_number(out, from->len);
	move_bytes(out, from);
}

/* Takes the largest unit that loses nothing, and returns its decimals. */
static unsigned choose_unit(struct packer *packer, weight_t total)
{
	unsigned decimals = 0;

	packer->unit = WEIGHT_ONE;
	for (uint32_t i = 0; i < packer->tree->count; i++) {
		const struct node *node = &packer->tree->nodes[i];
		const weight_t weights[] = { node->before, node->after, node->indent, total };

		for (size_t j = 0; j < COUNT_OF(weights); j++)
			for (; weights[j] && weights[j] % packer->unit; decimals++)
				packer->unit /= 10;
	}
	return decimals;
}

static int compare_names(const void *a, const void *b)
{
	return span_compare(((const struct name *)a)->text, ((const struct name *)b)->text);
}

static void number_names(struct packer *packer)
{
	const struct tree *tree = packer->tree;
	size_t id_count = tree->profile->names.count, count = 1;
	struct name *names = alloc_zeroed(id_count + 1, sizeof(*names));
	uint32_t *numbers = alloc_zeroed(id_count, sizeof(*numbers));

	names[0].text = SPAN("all");
	for (uint32_t node = TREE_ROOT + 1; node < tree->count; node++) {
		uint32_t id = tree->nodes[node].name;

		if (!numbers[id])
			names[count++] = (struct name){ tree_name(tree, node), id };
		numbers[id] = 1;
	}
	qsort(names + 1, count - 1, sizeof(*names), compare_names);
	for (uint32_t number = 1; number < count; number++)
		numbers[names[number].id] = number;

	packer->names = names;
	packer->name_count = count;
	packer->number_of_id = numbers;
}

static void add_names(struct buffer *out, const struct packer *packer,
		      const struct painter *painter)
{
	struct buffer lines = { 0 }, marks = { 0 };

	for (size_t i = 0; i < packer->name_count; i++) {
		struct span name = packer->names[i].text;

		if (i > 0)
			buffer_add_byte(&lines, '\n');
		buffer_add_replacing(&lines, name, '\n', ' ');
		add_number(&marks, name.len - painter_label(painter, name).len);
	}
	move_text(out, &lines);
	move_bytes(out, &marks);
}

static void add_colors(struct buffer *out, const struct packer *packer, struct painter *painter)
{
	struct intern palette = { 0 };
	struct buffer lines = { 0 }, choices = { 0 }, fixed = { 0 };

	for (size_t i = 0; i < packer->name_count; i++) {
		struct span name = i > 0 ? packer->names[i].text : SPAN("");
		struct color color = painter_color(painter, name);

		add_number(&choices, intern_add(&palette, span_of(color.css)));
		add_number(&fixed, painter_override(painter, name, &color));
	}
	for (size_t i = 0; i < palette.count; i++) {
		buffer_add(&lines, palette.texts[i]);
		buffer_add_byte(&lines, '\n');
	}
	move_text(out, &lines);
	move_bytes(out, &choices);
	move_bytes(out, &fixed);
	intern_release(&palette);
}

static void add_stack(struct packer *packer, weight_t before, weight_t after)
{
	add_number(&packer->columns.drops, packer->drops);
	add_number(&packer->columns.pushes, packer->pushes);
	add_number(&packer->columns.after, after / packer->unit);
	if (packer->tree->differential)
		add_number(&packer->columns.before, before / packer->unit);
	packer->drops = packer->pushes = 0;
	packer->stack_count++;
}

/* Adds the part of a frame's own weight that lies between two of its children, either of which
 * may be TREE_NONE. The tree does not place the weight before, so that goes with the first part. */
static void add_gap(struct packer *packer, uint32_t node, uint32_t left, uint32_t right)
{
	const struct node *nodes = packer->tree->nodes;
	weight_t start = left == TREE_NONE ? 0 : nodes[left].indent, before, after;
	bool is_leaf = left == TREE_NONE && right == TREE_NONE;

	if (right != TREE_NONE && nodes[right].indent == start)
		return;
	if (right == TREE_NONE || start == 0)
		tree_self(packer->tree, node, &before, &after);
	if (right != TREE_NONE)
		after = nodes[right].indent;
	if (start > 0)
		before = 0;
	if (is_leaf || before > 0 || after > start)
		add_stack(packer, before, after - start);
}

static void walk_stacks(struct packer *packer)
{
	const struct node *nodes = packer->tree->nodes;
	uint32_t node = TREE_ROOT, done = TREE_NONE; /* Its child that was visited last. */

	for (;;) {
		uint32_t next = done == TREE_NONE ? nodes[node].first_child :
						    nodes[done].next_sibling;

		add_gap(packer, node, done, next);
		if (next != TREE_NONE) {
			add_number(&packer->columns.names, packer->number_of_id[nodes[next].name]);
			packer->pushes++;
			node = next;
			done = TREE_NONE;
		} else if (node != TREE_ROOT) {
			packer->drops++;
			done = node;
			node = nodes[node].parent;
		} else {
			return;
		}
	}
}

void pack_tree(struct buffer *out, const struct tree *tree, struct painter *painter, weight_t total)
{
	const struct node *root = &tree->nodes[TREE_ROOT];
	struct packer packer = { .tree = tree };
	unsigned decimals = choose_unit(&packer, total);
	bool widen_before = tree->differential && total > root->before;

	number_names(&packer);
	walk_stacks(&packer);

	add_number(out, tree->differential);
	add_number(out, decimals);
	add_number(out, packer.name_count);
	add_number(out, tree->count);
	add_number(out, packer.stack_count);
	add_number(out, (widen_before ? total : root->before) / packer.unit);
	add_number(out, (total > root->after ? total : root->after) / packer.unit);
	add_names(out, &packer, painter);
	add_colors(out, &packer, painter);
	move_bytes(out, &packer.columns.drops);
	move_bytes(out, &packer.columns.pushes);
	move_bytes(out, &packer.columns.names);
	move_bytes(out, &packer.columns.after);
	move_bytes(out, &packer.columns.before);
	free(packer.names);
	free(packer.number_of_id);
}
