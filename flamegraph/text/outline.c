#include "flamegraph/text/outline.h"

#include "common/base/utf8.h"
#include "flamegraph/layout.h"
#include "flamegraph/number.h"

#define COLUMN "%8s  "
/* Deeper frames say their depth, or the output would grow as its square. */
#define MOST_INDENTS 100

/* Under --top, a call shares its caller's line if it has this much of the caller's weight. */
#define CHAIN_SHARE 0.9
#define CHAIN_START_NAMES 2 /* A long chain is shown by its two ends. */
#define CHAIN_END_NAMES 3

/* What becomes of a frame. */
struct entry {
	bool is_shown, has_shown_callee;
	uint32_t next; /* The frame after it on its line, or TREE_NONE. */
	uint32_t level; /* Of its line, from 1. */
};

struct outline {
	const struct tree *tree;
	const struct graph_options *options;
	struct layout layout;
	struct entry *entries; /* By frame. */
	struct buffer cell;
};

/* A caller comes before a callee of the same size. */
static int largest_first(const void *left, const void *right)
{
	const struct box *a = *(struct box *const *)left, *b = *(struct box *const *)right;

	return a->size != b->size ? ORDER(b->size, a->size) : ORDER(a, b);
}

/* Shows the largest frames, as many as the lines hold. */
static void choose_largest(struct outline *outline, size_t lines)
{
	const struct node *nodes = outline->tree->nodes;
	size_t count = outline->layout.count;
	struct box **boxes = alloc_zeroed(count, sizeof(*boxes));

	for (size_t i = 0; i < count; i++)
		boxes[i] = &outline->layout.items[i];
	qsort(boxes, count, sizeof(*boxes), largest_first);
	for (size_t i = 1; i < count; i++) {
		uint32_t id = boxes[i]->node, parent = nodes[id].parent;
		struct entry *caller = &outline->entries[parent];
		bool joins = parent != TREE_ROOT && !caller->has_shown_callee &&
			     weight_to_double(nodes[id].after) >=
				     CHAIN_SHARE * weight_to_double(nodes[parent].after);
		/* A second callee also sends the first to a line of its own. */
		size_t cost = joins ? 0 : caller->next != TREE_NONE ? 2 : 1;

		if (cost > lines || (parent != TREE_ROOT && !caller->is_shown))
			continue;
		lines -= cost;
		caller->next = joins ? id : TREE_NONE;
		caller->has_shown_callee = outline->entries[id].is_shown = true;
	}
	free(boxes);
}

static void end_cell(struct output *out, struct outline *outline)
{
	output_printf(out, COLUMN, buffer_string(&outline->cell));
	outline->cell.len = 0;
}

/* The share is that of a chain's first frame, so the last one says its own if that is less. */
static void add_chain(struct buffer *out, const struct outline *outline, uint32_t first)
{
	const struct node *nodes = outline->tree->nodes;
	uint32_t last = first;

	while (outline->entries[last].next != TREE_NONE)
		last = outline->entries[last].next;

	uint32_t length = nodes[last].depth - nodes[first].depth + 1;
	uint32_t ends = CHAIN_START_NAMES + CHAIN_END_NAMES;
	uint32_t left_out = length > ends + 1 ? length - ends : 0;

	for (uint32_t id = first, i = 0; i < length; id = outline->entries[id].next, i++) {
		if (i == CHAIN_START_NAMES && left_out)
			buffer_printf(out, " > (%u more)", (unsigned)left_out);
		if (i >= CHAIN_START_NAMES && i < CHAIN_START_NAMES + left_out)
			continue;
		buffer_add_string(out, i ? " > " : "");
		utf8_add_printable(out, tree_title(outline->tree, id));
	}
	if (nodes[last].after == nodes[first].after)
		return;
	buffer_add_string(out, " (");
	number_add_share(out, nodes[last].after, outline->layout.total, outline->options);
	buffer_add_byte(out, ')');
}

static void write_line(struct output *out, struct outline *outline, uint32_t id)
{
	const struct graph_options *options = outline->options;
	const struct node *node = &outline->tree->nodes[id];
	unsigned indents = outline->entries[id].level - 1;

	number_add_share(&outline->cell, node->after, outline->layout.total, options);
	end_cell(out, outline);
	if (outline->tree->differential) {
		number_add_change(&outline->cell, number_change(node->before, node->after),
				  outline->layout.total, options);
		end_cell(out, outline);
	}
	output_printf(out, "%*s", 2 * (int)lesser(indents, MOST_INDENTS), "");
	if (indents > MOST_INDENTS)
		output_printf(out, "(depth %u) ", (unsigned)node->depth);
	add_chain(&out->pending, outline, id);
	output_add_string(out, "\n");
}

void outline_write(struct output *out, const struct tree *tree, const struct graph_options *options)
{
	struct outline outline = { tree, options,
				   .entries = alloc_zeroed(tree->count, sizeof(struct entry)) };

	layout_build(&outline.layout, tree, options);
	if (options->top)
		choose_largest(&outline, options->top);
	output_printf(out, COLUMN, "total%");
	if (tree->differential)
		output_printf(out, COLUMN, "change");
	output_add_string(out, options->reverse ? "function, then its callers\n" : "function\n");
	for (size_t i = 1; i < outline.layout.count && !out->failure; i++) {
		uint32_t id = outline.layout.items[i].node;
		const struct entry *caller = &outline.entries[tree->nodes[id].parent];

		outline.entries[id].level = caller->level + (caller->next != id);
		if (caller->next != id && (!options->top || outline.entries[id].is_shown))
			write_line(out, &outline, id);
	}
	buffer_release(&outline.cell);
	free(outline.layout.items);
	free(outline.entries);
}
