#include "formats/trees/call-tree.h"

#include "common/base/limits.h"

struct parser {
	struct call_tree tree;
	call_tree_reader *read_line;
	void *context;
	bool has_heading, is_cut;
};

static bool add_weight(struct call_tree *tree, size_t column, weight_t weight)
{
	if (!weight)
		return true;
	if (!allowance_spend(&tree->allowance, tree->depth))
		return error_set(&tree->error, ALLOWANCE_MESSAGE);
	return collector_add(&tree->collector, tree->metrics[column], weight, &tree->error);
}

static bool return_to(struct call_tree *tree, size_t depth)
{
	for (; tree->depth > depth; tree->depth--) {
		const struct open_call *call = &tree->calls[tree->depth - 1];

		if (!add_weight(tree, 0, call->unclaimed))
			return false;
		tree->collector.path.depth -= !call->is_thread;
	}
	return true;
}

void call_tree_begin(struct call_tree *tree)
{
	return_to(tree, 0);
	tree->metric_count = 0;
}

void call_tree_add_metric(struct call_tree *tree, const char *name, const char *unit)
{
	tree->metrics[tree->metric_count++] = metrics_add(&tree->load->metrics, name, unit);
}

static bool open_call(struct call_tree *tree, const struct call_row *row, bool is_thread)
{
	weight_t included = tree->includes_callees ? row->weights[0] : 0;

	if (!tree->depth || row->depth < tree->root_depth)
		tree->root_depth = row->depth;
	if (row->depth - tree->root_depth > tree->depth)
		return error_set(&tree->error,
				 "this row is more than one level below the one before");
	if (!return_to(tree, row->depth - tree->root_depth))
		return false;
	if (tree->depth == LIMIT_DEPTH)
		return error_set(&tree->error, LIMIT_DEPTH_MESSAGE);
	if (tree->depth && included > tree->calls[tree->depth - 1].unclaimed)
		return error_set(&tree->error,
				 "with this row, callees weigh more than their caller");
	if (tree->depth)
		tree->calls[tree->depth - 1].unclaimed -= included;
	ARRAY_RESERVE(tree->calls, tree->capacity, tree->depth + 1);
	tree->calls[tree->depth++] = (struct open_call){ included, is_thread };
	return true;
}

bool call_tree_add(struct call_tree *tree, const struct call_row *row)
{
	if (!open_call(tree, row, false))
		return false;
	collector_push(&tree->collector, row->frame);
	for (size_t column = tree->includes_callees; column < tree->metric_count; column++)
		if (!add_weight(tree, column, row->weights[column]))
			return false;
	return true;
}

bool call_tree_add_thread(struct call_tree *tree, const struct call_row *row, int64_t tid)
{
	if (!open_call(tree, row, true))
		return false;
	collector_name_thread(&tree->collector, row->frame.name, tid);
	return true;
}

static void parse(void *context, struct chunk *chunk)
{
	struct parser *parser = context;
	struct call_tree *tree = &parser->tree;

	for (struct span line; !*tree->error.text && lines_next(&chunk->lines, &line);) {
		tree->allowance.size += line.len;
		parser->is_cut = !parser->read_line(tree, parser->context, line) &&
				 chunk->lines.start > chunk->lines.text.len;
		parser->has_heading |= tree->metric_count > 0;
	}
	if (*tree->error.text && !parser->is_cut)
		chunk_fail(chunk, tree->error.text);
}

static bool end_text(struct parser *parser, const struct input *in, struct error *error)
{
	struct call_tree *tree = &parser->tree;

	if (!parser->has_heading)
		return load_found_nothing(tree->load, error);
	/* What the open calls have not handed on belongs to rows that are lost. */
	if (parser->is_cut || tree->awaits_end) {
		report_damage(tree->load->report, "%s is cut short, so calls are missing",
			      in->name);
		return true;
	}
	return return_to(tree, 0) || error_set(error, "%s: %s", in->name, tree->error.text);
}

bool call_tree_read(struct load *load, struct input *in, call_tree_reader *read_line, void *context,
		    struct error *error)
{
	struct parser parser = { .tree.load = load, .read_line = read_line, .context = context };

	collector_open(&parser.tree.collector, load);

	bool ok = load_lines(load, in, parse, &parser, error) && end_text(&parser, in, error);

	collector_close(&parser.tree.collector);
	buffer_release(&parser.tree.scratch);
	free(parser.tree.calls);
	return ok;
}

struct span call_tree_find_line(struct span head, const char *mark)
{
	struct span before = span_until(head, mark);
	size_t newline = span_find_last(before, '\n');

	if (before.len == head.len)
		return SPAN("");
	head = span_from(head, newline < before.len ? newline + 1 : 0);
	return span_trim(span_split(&head, '\n'));
}
