#include "flamegraph/terminal/picture.h"

#include <math.h>
#include <sys/param.h>

#include "common/base/utf8.h"
#include "flamegraph/label.h"
#include "flamegraph/number.h"
#include "flamegraph/terminal/screen.h"

#define HEAD_ROWS 1
#define FOOT_ROWS 3

static const char *const help[] = {
	"arrows, h j k l   move; PgUp and PgDn by a page",
	"Home, End         to the root; to the top of the widest tower",
	"Enter             zoom in; in the table, show the function in the graph",
	"Backspace         zoom out a step",
	"Esc               end the search, or else zoom all the way out",
	"/                 search for a name, or else a pattern; narrows the table",
	"n, N              the next and the previous match, the heaviest first",
	"r                 reverse: functions by their own weight, then their callers",
	"i                 turn the graph upside down",
	"t, s              the table of functions; sort it by another column",
	"a                 the function's source, with the weight of each line",
	"d                 in a diff, the change of each frame alone or with its callees",
	"q                 quit",
};

struct picture {
	const struct explorer *explorer;
	const struct graph *graph;
	struct painter *painter;
	struct screen_size size;
	struct buffer text;
};

static void put_text(struct picture *picture, int row, int column, int width, struct look look)
{
	screen_put(row, column, width, buffer_span(&picture->text), look);
	picture->text.len = 0;
}

static void put_line(struct picture *picture, int row, struct look look)
{
	put_text(picture, row, 0, picture->size.columns, look);
}

/* Adds the longest form of a name that fits, or else the shortest. */
static void add_label(struct buffer *out, struct span name, int width)
{
	struct buffer room = { 0 };

	if (screen_measure(name, width) > width) {
		struct short_labels labels = label_shorten(name, &room);

		name = labels.scoped.len ? labels.scoped : name;
		if (labels.bare.len && screen_measure(name, width) > width)
			name = labels.bare;
	}
	buffer_add(out, name);
	buffer_release(&room);
}

static struct span name_of(const struct picture *picture, uint32_t node)
{
	return node == TREE_ROOT ? SPAN("all") : tree_title(picture->graph->tree, node);
}

static struct look filled_with(struct color color, struct look otherwise)
{
	struct look look = { .filled = true };

	return css_channels(color, look.fill) ? look : otherwise;
}

static struct look look_of_tile(const struct picture *picture, const struct tile *tile, bool found)
{
	static const struct look selected = { .filled = true, .fill = { 0, 95, 0 }, .bold = true };
	static const struct look match = { .filled = true, .fill = { 230, 0, 230 } };
	static const struct look grey = { .filled = true, .fill = { 175, 175, 175 } };
	const struct graph *graph = picture->graph;
	struct span name = tree_spelling(graph->tree, tile->node);

	if (!screen_has_colors())
		return (struct look){ .reverse = tile->node == graph->selected,
				      .bold = found,
				      .underline = true };
	if (tile->node == graph->selected)
		return selected;
	if (found)
		return filled_with(picture->explorer->options.search_color, match);
	if (tile->depth < graph->tree->nodes[graph->zoom].depth)
		return grey;
	if (!graph->tree->differential)
		return filled_with(painter_color(picture->painter, name), grey);
	return filled_with(
		painter_change(picture->painter, name, tile->change, graph->largest_change), grey);
}

/* A tile's first cell parts it from its neighbour, and marks its state for those who see no
 * colours. */
static char edge_of(const struct picture *picture, const struct tile *tile, bool found)
{
	if (tile->node == picture->graph->selected)
		return '>';
	if (found)
		return '*';
	if (tile->change == 0)
		return '|';
	return (tile->change > 0) != picture->explorer->options.negate ? '+' : '-';
}

/* Fills the cells from `left` to `right`, if that depth is in sight. */
static void put_at_depth(struct picture *picture, uint32_t depth, int left, int right,
			 struct look look)
{
	int row = (int)(depth - picture->graph->first_depth), rows = picture->graph->rows;

	if (row >= 0 && row < rows)
		put_text(picture,
			 HEAD_ROWS + (picture->explorer->options.inverted ? row : rows - 1 - row),
			 left, right - left, look);
	picture->text.len = 0;
}

/* Dots stand for the children that are too narrow. The others will be drawn over them. */
static void draw_tile(struct picture *picture, const struct tile *tile)
{
	const struct graph *graph = picture->graph;
	bool found = search_finds(&picture->explorer->search, graph->tree->nodes[tile->node].name);
	int width = tile->right - tile->left;

	if (tile->depth + 1 < graph->first_depth ||
	    tile->depth >= graph->first_depth + (uint32_t)graph->rows)
		return;
	for (int column = tile->crowd; column < tile->right; column++)
		buffer_add_byte(&picture->text, '.');
	put_at_depth(picture, tile->depth + 1, tile->crowd, tile->right, (struct look){ 0 });
	buffer_add_byte(&picture->text, edge_of(picture, tile, found));
	if (width > 2)
		add_label(&picture->text,
			  painter_label(picture->painter, name_of(picture, tile->node)), width - 1);
	put_at_depth(picture, tile->depth, tile->left, tile->right,
		     look_of_tile(picture, tile, found));
}

static void draw_table(struct picture *picture)
{
	const struct listing *listing = &picture->explorer->listing;
	int columns = picture->size.columns;

	columns_add(&picture->text, &listing->columns, NULL);
	buffer_add_string(&picture->text, "function");
	put_line(picture, HEAD_ROWS, (struct look){ .bold = true });
	for (int row = 0; row < listing->rows && listing->first + row < listing->shown.count;
	     row++) {
		const struct function *function = &listing->shown.items[listing->first + row];

		columns_add(&picture->text, &listing->columns, function);
		add_label(&picture->text, function->name,
			  columns - screen_measure(buffer_span(&picture->text), columns));
		put_line(picture, HEAD_ROWS + 1 + row,
			 (struct look){ .reverse = listing->first + row == listing->selected });
	}
}

/* From pale yellow for next to nothing, to red for all of the function. */
static struct look look_of_row(const struct sheet_row *row, const struct sheet_row *whole)
{
	if (row->kind != ROW_CODE || !row->figures.total.after || !whole)
		return (struct look){ .bold = row->kind == ROW_TITLE || row->kind == ROW_HEADINGS };

	double heat = sqrt(weight_to_double(row->figures.total.after) /
			   weight_to_double(whole->figures.total.after));

	return (struct look){ .filled = screen_has_colors(),
			      .fill = { 255, (uint8_t)(255 - 170 * heat),
					(uint8_t)(215 - 170 * heat) } };
}

static void draw_source(struct picture *picture)
{
	const struct source_pane *source = &picture->explorer->source;
	const struct sheet_row *whole = NULL;
	int margin = (int)columns_width(&source->annotator->columns),
	    columns = picture->size.columns;

	for (int i = 0;
	     i < (int)source->sheet.count && i < source->first_row + picture->graph->rows; i++) {
		struct sheet_row row = source->sheet.items[i];
		struct span text = row.figures.name;
		int left = row.kind == ROW_TITLE || row.kind == ROW_REMARK ? 0 : margin;

		whole = row.kind == ROW_WHOLE ? &source->sheet.items[i] : whole;
		if (i < source->first_row)
			continue;
		row.figures.name = SPAN("");
		annotator_add_row(source->annotator, &picture->text, &row);
		put_text(picture, HEAD_ROWS + i - source->first_row, 0, MIN(left, columns),
			 look_of_row(&row, whole));
		if (left < columns)
			screen_put(
				HEAD_ROWS + i - source->first_row, left, columns - left,
				span_from(text, utf8_head(text, (size_t)source->first_column).len),
				(struct look){ .bold = row.kind == ROW_TITLE ||
						       row.kind == ROW_HEADINGS });
	}
	buffer_add(&picture->text, source->sheet.items[0].figures.name);
	put_line(picture, picture->size.rows - FOOT_ROWS + 1, (struct look){ .bold = true });
}

static void draw_help(struct picture *picture)
{
	for (int i = 0; i < (int)COUNT_OF(help) && i < picture->graph->rows; i++)
		screen_put(HEAD_ROWS + i, 0, picture->size.columns, span_of(help[i]),
			   (struct look){ 0 });
}

static void add_weight(struct picture *picture, weight_t weight)
{
	const struct graph_options *options = &picture->explorer->options;

	number_add_share(&picture->text, weight, picture->graph->whole, options);
	buffer_add_string(&picture->text, " (");
	if (!number_add_count(&picture->text, weight, options))
		buffer_printf(&picture->text, " %s", options->count_name);
	buffer_add_byte(&picture->text, ')');
}

static void add_change(struct picture *picture, weight_t before, weight_t after)
{
	if (!picture->graph->tree->differential)
		return;
	buffer_add_byte(&picture->text, ' ');
	number_add_change(&picture->text, number_change(before, after), picture->graph->whole,
			  &picture->explorer->options);
}

static void draw_heading(struct picture *picture)
{
	const struct explorer *explorer = picture->explorer;
	const struct graph *graph = picture->graph;
	struct buffer *text = &picture->text;

	buffer_printf(text, "%s: ", explorer->options.title);
	if (explorer->source.sheet.count)
		buffer_add_string(text, "source, of all its calls");
	else if (explorer->shows_table)
		buffer_printf(text, "%zu functions by %s", explorer->listing.shown.count,
			      ranking_name(explorer->options.by));
	else
		buffer_printf(text, "%s%sdepth %u of %u", graph->callers ? "callers, " : "",
			      graph->zoom != TREE_ROOT ? "zoomed, " : "",
			      (unsigned)graph->tree->nodes[graph->selected].depth,
			      (unsigned)graph->deepest);
	if (explorer->view->differential)
		buffer_printf(text, ", change of %s",
			      explorer->options.diff_total ||
					      (graph->callers && !explorer->shows_table) ?
				      "total" :
				      "self");
	if (explorer->search.matches) {
		buffer_add_string(text, "; ");
		number_add_share(text, explorer->search.weight, graph->whole, &explorer->options);
		buffer_add_string(text, " match ");
		buffer_add(text, buffer_span(&explorer->search.text));
	}
	put_line(picture, 0, (struct look){ .reverse = true });
}

static void draw_details(struct picture *picture, int row)
{
	const struct graph *graph = picture->graph;
	const struct node *node = &graph->tree->nodes[graph->selected];
	weight_t before, after;

	add_label(&picture->text, name_of(picture, graph->selected), picture->size.columns);
	put_line(picture, row, (struct look){ .bold = true });
	buffer_add_string(&picture->text, "total ");
	add_weight(picture, node->after);
	add_change(picture, node->before, node->after);
	if (!graph->callers) {
		tree_self(graph->tree, graph->selected, &before, &after);
		buffer_add_string(&picture->text, "  self ");
		add_weight(picture, after);
		add_change(picture, before, after);
	}
	put_line(picture, row + 1, (struct look){ 0 });
}

/* The whole name of the table's row, as far as two lines hold it. */
static void draw_full_name(struct picture *picture, int row)
{
	const struct listing *listing = &picture->explorer->listing;
	struct span name = listing->shown.count ? listing->shown.items[listing->selected].name :
						  SPAN("");
	int columns = picture->size.columns;

	for (int line = 0; line < FOOT_ROWS - 1; line++) {
		screen_put(row + line, 0, columns, name, (struct look){ .bold = true });
		name = span_from(name, utf8_head(name, (size_t)columns).len);
	}
}

static const char *hints_of(const struct explorer *explorer)
{
	if (explorer->shows_help)
		return "Press any key.";
	if (explorer->source.sheet.count)
		return "arrows scroll  Esc back  ? help  q quit";
	if (explorer->shows_table)
		return "Enter show  r callers  a source  s sort  / search  t graph  ? help  q quit";
	if (explorer->search.matches)
		return "n next match  N previous  Esc end search  Enter zoom  ? help  q quit";
	return "Enter zoom  Esc unzoom  / search  r reverse  t table  a source  ? help  q quit";
}

static void draw_last_line(struct picture *picture)
{
	const struct explorer *explorer = picture->explorer;
	int columns = picture->size.columns;

	if (explorer->is_typing) {
		buffer_add_byte(&picture->text, '/');
		buffer_add(&picture->text,
			   utf8_tail(buffer_span(&explorer->typed), columns > 2 ? columns - 2 : 0));
		buffer_add_byte(&picture->text, '_');
	} else {
		buffer_add_string(&picture->text, *explorer->notice.text ? explorer->notice.text :
									   hints_of(explorer));
	}
	put_line(picture, picture->size.rows - 1,
		 (struct look){ .reverse = !explorer->is_typing, .bold = *explorer->notice.text });
}

void picture_draw(struct explorer *explorer, struct painter *painter)
{
	struct picture picture = {
		explorer, explorer_graph(explorer), painter, screen_clear(), { 0 }
	};
	int foot = picture.size.rows - FOOT_ROWS;

	explorer_fit(explorer, foot - HEAD_ROWS, picture.size.columns);
	if (explorer->shows_help) {
		draw_help(&picture);
	} else if (explorer->source.sheet.count) {
		draw_source(&picture);
	} else if (explorer->shows_table) {
		draw_full_name(&picture, foot);
		draw_table(&picture);
	} else {
		draw_details(&picture, foot);
		for (size_t i = 0; i < picture.graph->tiles.count; i++)
			draw_tile(&picture, &picture.graph->tiles.items[i]);
	}
	draw_heading(&picture);
	draw_last_line(&picture);
	buffer_release(&picture.text);
}
