#include "flamegraph/text/outline.h"

#include "common/base/utf8.h"
#include "flamegraph/layout.h"
#include "flamegraph/number.h"

#define COLUMN "%8s  "
#define MOST_INDENTS \
	100 /* Deeper frames say their depth, or the output would grow as its square. */

struct outline {
	const struct tree *tree;
	const struct graph_options *options;
	weight_t whole;
	struct buffer cell;
};

static void end_cell(struct output *out, struct outline *outline)
{
	output_printf(out, COLUMN, buffer_string(&outline->cell));
	outline->cell.len = 0;
}

static void write_line(struct output *out, struct outline *outline, uint32_t id)
{
	const struct graph_options *options = outline->options;
	const struct node *node = &outline->tree->nodes[id];
	unsigned indents = node->depth - 1;

	number_add_share(&outline->cell, node->after, outline->whole, options);
	end_cell(out, outline);
	if (outline->tree->differential) {
		number_add_change(&outline->cell, number_change(node->before, node->after),
				  outline->whole, options);
		end_cell(out, outline);
	}
	output_printf(out, "%*s", 2 * (int)(indents < MOST_INDENTS ? indents : MOST_INDENTS), "");
	if (indents > MOST_INDENTS)
		output_printf(out, "(depth %u) ", (unsigned)node->depth);
	utf8_add_printable(&out->pending, tree_function(outline->tree, id)->title);
	output_add_string(out, "\n");
}

void outline_write(struct output *out, const struct tree *tree, const struct graph_options *options)
{
	struct layout layout;

	layout_build(&layout, tree, options);

	struct outline outline = { tree, options, layout.total, { 0 } };

	output_printf(out, COLUMN, "total%");
	if (tree->differential)
		output_printf(out, COLUMN, "change");
	output_add_string(out, options->reverse ? "function, then its callers\n" : "function\n");
	for (size_t i = 1; i < layout.count && !out->failure; i++)
		write_line(out, &outline, layout.boxes[i].node);
	buffer_release(&outline.cell);
	layout_release(&layout);
}
