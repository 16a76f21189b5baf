#include "flamegraph/terminal/explorer.h"

#include <limits.h>
#include <sys/param.h>

#include "common/base/utf8.h"
#include "flamegraph/terminal/screen.h"

#define FAR 10000 /* Rows that End climbs. */
#define SIDEWAYS 8 /* Columns by which an arrow moves the source. */

static void filter_listing(struct explorer *explorer)
{
	struct listing *listing = &explorer->listing;

	listing->shown.count = listing->selected = 0;
	for (size_t i = 0; i < listing->all.count; i++)
		if (!explorer->search.matches ||
		    search_finds(&explorer->search, listing->all.items[i].id))
			listing->shown.items[listing->shown.count++] = listing->all.items[i];
}

static void rank_listing(struct explorer *explorer)
{
	functions_rank(explorer->listing.all, &explorer->options);
	filter_listing(explorer);
}

void explorer_open(struct explorer *explorer, const struct tree *tree,
		   const struct graph_options *options)
{
	struct listing *listing = &explorer->listing;

	*explorer = (struct explorer){ .options = *options, .view = tree->view };
	callers_start(&explorer->callers, tree);
	explorer->graphs[0] = (struct graph){ .tree = tree, .options = &explorer->options };
	explorer->graphs[1] = (struct graph){ .tree = &explorer->callers.tree,
					      .callers = &explorer->callers,
					      .options = &explorer->options };
	listing->all = functions_weigh(tree->view);
	listing->shown.items = alloc_zeroed(listing->all.count, sizeof(struct function));
	listing->columns = columns_open(tree->view, &explorer->options, true);
	for (size_t i = 0; i < listing->all.count; i++)
		columns_widen(&listing->columns, &listing->all.items[i]);
	rank_listing(explorer);
}

void explorer_release(struct explorer *explorer)
{
	free(explorer->graphs[0].tiles.items);
	free(explorer->graphs[1].tiles.items);
	callers_release(&explorer->callers);
	free(explorer->listing.all.items);
	free(explorer->listing.shown.items);
	sheet_release(&explorer->source.sheet);
	search_clear(&explorer->search);
	buffer_release(&explorer->typed);
}

void explorer_fit(struct explorer *explorer, int rows, int columns)
{
	struct listing *listing = &explorer->listing;

	graph_fit(&explorer->graphs[0], rows, columns);
	graph_fit(&explorer->graphs[1], rows, columns);
	listing->rows = MAX(rows - 1, 1);
	listing->first = MIN(listing->first, listing->selected);
	if (listing->selected >= listing->first + (size_t)listing->rows)
		listing->first = listing->selected + 1 - (size_t)listing->rows;
}

static void go_to_match(struct explorer *explorer, uint32_t from, int direction)
{
	struct graph *graph = explorer_graph(explorer);
	uint32_t match = search_next(&explorer->search, graph->tree, from, direction);

	if (match != TREE_NONE)
		graph_reveal(graph, match);
	else if (explorer->search.matches)
		error_set(&explorer->notice,
			  "no match has weight of its own; r leaves the callers");
	else
		error_set(&explorer->notice, "search with / first");
}

void explorer_search(struct explorer *explorer, struct span text)
{
	struct error error;

	if (!text.len)
		search_clear(&explorer->search);
	else if (!search_for_text(&explorer->search, explorer->view, text, &error))
		explorer->notice = error;
	filter_listing(explorer);
}

static void type(struct explorer *explorer, uint32_t key)
{
	struct span typed = buffer_span(&explorer->typed);

	if (key == PRESS_ENTER) {
		explorer->is_typing = false;
		explorer_search(explorer, typed);
	} else if (key == PRESS_ESCAPE || (key == PRESS_BACKSPACE && !typed.len)) {
		explorer->is_typing = false;
	} else if (key == PRESS_BACKSPACE) {
		utf8_take_last(&typed);
		explorer->typed.len = typed.len;
	} else if (key < PRESS_UP && !utf8_is_control(key)) {
		utf8_add(&explorer->typed, key);
	}
}

/* How many rows down the screen a key moves. */
static int rows_of(uint32_t key, int page)
{
	switch (key) {
	case PRESS_UP:
	case 'k':
		return -1;
	case PRESS_DOWN:
	case 'j':
		return 1;
	case PRESS_PAGE_UP:
		return -page;
	case PRESS_PAGE_DOWN:
		return page;
	default:
		return 0;
	}
}

/* The nearest caller of the zoom that is any wider. */
static uint32_t wider_zoom(const struct graph *graph)
{
	const struct node *nodes = graph->tree->nodes;
	uint32_t id = graph->zoom;

	while (id != TREE_ROOT && nodes[id].after == nodes[graph->zoom].after)
		id = nodes[id].parent;
	return id;
}

static void press_in_graph(struct explorer *explorer, uint32_t key)
{
	struct graph *graph = explorer_graph(explorer);

	switch (key) {
	case PRESS_LEFT:
	case 'h':
		graph_step_aside(graph, -1);
		break;
	case PRESS_RIGHT:
	case 'l':
		graph_step_aside(graph, 1);
		break;
	case PRESS_ENTER:
		graph_zoom(graph, graph->selected);
		graph_look_ahead(graph);
		break;
	case PRESS_BACKSPACE:
		graph_zoom(graph, wider_zoom(graph));
		break;
	case PRESS_ESCAPE:
		graph_zoom(graph, TREE_ROOT);
		break;
	case PRESS_HOME:
		graph_zoom(graph, graph->selected = TREE_ROOT);
		break;
	case PRESS_END:
		graph_climb(graph, FAR);
		break;
	case 'n':
	case 'N':
		go_to_match(explorer, graph->selected, key == 'n' ? 1 : -1);
		break;
	case 'r':
		explorer->options.reverse = !explorer->options.reverse;
		break;
	case 'i':
		explorer->options.inverted = !explorer->options.inverted;
		break;
	default:
		graph_climb(graph,
			    rows_of(key, graph->rows) * (explorer->options.inverted ? 1 : -1));
	}
}

static void press_in_table(struct explorer *explorer, uint32_t key)
{
	struct listing *listing = &explorer->listing;
	ptrdiff_t last = (ptrdiff_t)listing->shown.count - 1;
	ptrdiff_t row = (ptrdiff_t)listing->selected + rows_of(key, listing->rows);

	row = key == PRESS_HOME ? 0 : key == PRESS_END ? last : row;
	listing->selected = (size_t)MAX(0, MIN(row, last));
	if (key == 's') {
		explorer->options.by = (explorer->options.by + 1) %
				       (explorer->view->differential ? BY_CHANGE + 1 : BY_CHANGE);
		rank_listing(explorer);
	} else if ((key == PRESS_ENTER || key == 'r') && last >= 0) {
		explorer->options.reverse = key == 'r';
		explorer->shows_table = false;
		search_for_name(&explorer->search, explorer->view,
				listing->shown.items[listing->selected].id);
		go_to_match(explorer, TREE_ROOT, 1);
	} else if (key == PRESS_ESCAPE) {
		explorer->shows_table = false;
	}
}

static void scroll_source(struct explorer *explorer, int row)
{
	struct source_pane *source = &explorer->source;

	source->first_row =
		MAX(0, MIN(row, (int)source->sheet.count - explorer_graph(explorer)->rows));
}

/* Opens with the heaviest line in sight. */
static void open_source(struct explorer *explorer)
{
	const struct listing *listing = &explorer->listing;
	const struct graph *graph = explorer_graph(explorer);
	struct source_pane *source = &explorer->source;
	weight_t most = 0;
	int heaviest = 0;

	if (explorer->shows_table ? !listing->shown.count : graph->selected == TREE_ROOT) {
		error_set(&explorer->notice, "select a function first");
		return;
	}
	annotator_add_function(source->annotator, &source->sheet,
			       explorer->shows_table ? listing->shown.items[listing->selected].id :
						       graph->tree->nodes[graph->selected].name);
	if (!source->sheet.count)
		error_set(&explorer->notice, "the profile has no lines for this function");
	for (size_t i = 0; i < source->sheet.count; i++) {
		const struct sheet_row *row = &source->sheet.items[i];

		if (row->kind == ROW_CODE && row->figures.total.after > most) {
			most = row->figures.total.after;
			heaviest = (int)i;
		}
	}
	source->first_column = 0;
	scroll_source(explorer, heaviest < graph->rows ? 0 : heaviest - graph->rows / 2);
}

static void press_in_source(struct explorer *explorer, uint32_t key)
{
	struct source_pane *source = &explorer->source;

	if (key == 'a' || key == PRESS_ESCAPE || key == PRESS_BACKSPACE)
		sheet_release(&source->sheet);
	else if (key == PRESS_HOME || key == PRESS_END)
		scroll_source(explorer, key == PRESS_HOME ? 0 : INT_MAX);
	else if (key == PRESS_RIGHT || key == 'l')
		source->first_column += SIDEWAYS;
	else if (key == PRESS_LEFT || key == 'h')
		source->first_column = MAX(0, source->first_column - SIDEWAYS);
	else
		scroll_source(explorer,
			      source->first_row + rows_of(key, explorer_graph(explorer)->rows));
}

static void switch_changes(struct explorer *explorer)
{
	explorer->options.diff_total = !explorer->options.diff_total;
	for (size_t i = 0; i < COUNT_OF(explorer->graphs); i++)
		graph_zoom(&explorer->graphs[i], explorer->graphs[i].zoom);
	rank_listing(explorer);
}

static void press(struct explorer *explorer, uint32_t key)
{
	if (explorer->source.sheet.count && key != '?') {
		press_in_source(explorer, key);
	} else if (key == 'a') {
		open_source(explorer);
	} else if (key == '/') {
		explorer->is_typing = true;
		explorer->typed.len = 0;
	} else if (key == '?') {
		explorer->shows_help = true;
	} else if (key == 't') {
		explorer->shows_table = !explorer->shows_table;
	} else if (key == 'd' && explorer->view->differential) {
		switch_changes(explorer);
	} else if (key == PRESS_ESCAPE && explorer->search.matches) {
		explorer_search(explorer, SPAN(""));
	} else if (explorer->shows_table) {
		press_in_table(explorer, key);
	} else {
		press_in_graph(explorer, key);
	}
}

bool explorer_press(struct explorer *explorer, uint32_t key)
{
	if (key == PRESS_OTHER)
		return true;
	if (key == PRESS_HANG_UP || (key == 'q' && !explorer->is_typing && !explorer->shows_help))
		return false;
	*explorer->notice.text = '\0';
	if (explorer->shows_help)
		explorer->shows_help = false;
	else if (explorer->is_typing)
		type(explorer, key);
	else
		press(explorer, key);
	return true;
}
