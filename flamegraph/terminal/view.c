#include "flamegraph/terminal/view.h"

#include <limits.h>
#include <sys/param.h>
#include <wchar.h>

#include "common/base/utf8.h"
#include "flamegraph/terminal/screen.h"

#define FAR 10000 /* Rows that End climbs. */

static struct graph *graph_of(struct view *view)
{
	return &view->graphs[view->options.reverse];
}

static void filter_listing(struct view *view)
{
	struct listing *listing = &view->listing;

	listing->shown.count = listing->selected = 0;
	for (size_t i = 0; i < listing->all.count; i++)
		if (!view->search.matches || search_finds(&view->search, listing->all.items[i].id))
			listing->shown.items[listing->shown.count++] = listing->all.items[i];
}

static void rank_listing(struct view *view)
{
	functions_rank(view->listing.all, &view->options);
	filter_listing(view);
}

void view_open(struct view *view, const struct tree *tree, const struct graph_options *options)
{
	struct listing *listing = &view->listing;

	*view = (struct view){ .options = *options, .profile = tree->profile };
	callers_start(&view->callers, tree);
	view->graphs[0] = (struct graph){ .tree = tree, .options = &view->options };
	view->graphs[1] = (struct graph){ .tree = &view->callers.tree,
					  .callers = &view->callers,
					  .options = &view->options };
	listing->all = functions_weigh(tree->profile);
	listing->shown.items = alloc_zeroed(listing->all.count, sizeof(struct function));
	view->options.by = BY_CHANGE; /* Which has the most columns. */
	listing->columns = top_measure(listing->all, tree->profile, &view->options);
	view->options.by = options->by;
	rank_listing(view);
}

void view_release(struct view *view)
{
	graph_release(&view->graphs[0]);
	graph_release(&view->graphs[1]);
	callers_release(&view->callers);
	free(view->listing.all.items);
	free(view->listing.shown.items);
	search_clear(&view->search);
	buffer_release(&view->typed);
}

void view_fit(struct view *view, int rows, int columns)
{
	struct listing *listing = &view->listing;

	graph_fit(&view->graphs[0], rows, columns);
	graph_fit(&view->graphs[1], rows, columns);
	listing->rows = MAX(rows - 1, 1);
	listing->first = MIN(listing->first, listing->selected);
	if (listing->selected >= listing->first + (size_t)listing->rows)
		listing->first = listing->selected + 1 - (size_t)listing->rows;
}

static void go_to_match(struct view *view, uint32_t from, int direction)
{
	struct graph *graph = graph_of(view);
	uint32_t match = search_next(&view->search, graph->tree, from, direction);

	if (match != TREE_NONE)
		graph_reveal(graph, match);
	else if (view->search.matches)
		error_set(&view->notice, "no match has weight of its own; r leaves the callers");
	else
		error_set(&view->notice, "search with / first");
}

static void end_typing(struct view *view)
{
	struct error error;

	view->is_typing = false;
	if (!view->typed.len)
		search_clear(&view->search);
	else if (!search_for_text(&view->search, view->profile, buffer_span(&view->typed), &error))
		view->notice = error;
	filter_listing(view);
}

static void type(struct view *view, uint32_t key)
{
	struct span typed = buffer_span(&view->typed);
	char bytes[MB_LEN_MAX];
	size_t len;

	if (key == PRESS_ENTER) {
		end_typing(view);
	} else if (key == PRESS_ESCAPE || (key == PRESS_BACKSPACE && !typed.len)) {
		view->is_typing = false;
	} else if (key == PRESS_BACKSPACE) {
		utf8_take_last(&typed);
		view->typed.len = typed.len;
	} else if (key < PRESS_UP && !utf8_is_control(key) &&
		   (len = wcrtomb(bytes, (wchar_t)key, NULL)) != (size_t)-1) {
		buffer_add(&view->typed, (struct span){ bytes, len });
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

static void press_in_graph(struct view *view, uint32_t key)
{
	struct graph *graph = graph_of(view);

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
		go_to_match(view, graph->selected, key == 'n' ? 1 : -1);
		break;
	case 'r':
		view->options.reverse = !view->options.reverse;
		break;
	case 'i':
		view->options.inverted = !view->options.inverted;
		break;
	default:
		graph_climb(graph, rows_of(key, graph->rows) * (view->options.inverted ? 1 : -1));
	}
}

static void press_in_table(struct view *view, uint32_t key)
{
	struct listing *listing = &view->listing;
	ptrdiff_t last = (ptrdiff_t)listing->shown.count - 1;
	ptrdiff_t row = (ptrdiff_t)listing->selected + rows_of(key, listing->rows);

	row = key == PRESS_HOME ? 0 : key == PRESS_END ? last : row;
	listing->selected = (size_t)MAX(0, MIN(row, last));
	if (key == 's') {
		view->options.by = (view->options.by + 1) %
				   (view->profile->differential ? BY_CHANGE + 1 : BY_CHANGE);
		rank_listing(view);
	} else if ((key == PRESS_ENTER || key == 'r') && last >= 0) {
		view->options.reverse = key == 'r';
		view->shows_table = false;
		search_for_name(&view->search, view->profile,
				listing->shown.items[listing->selected].id);
		go_to_match(view, TREE_ROOT, 1);
	} else if (key == PRESS_ESCAPE) {
		view->shows_table = false;
	}
}

static void switch_changes(struct view *view)
{
	view->options.diff_total = !view->options.diff_total;
	for (size_t i = 0; i < COUNT_OF(view->graphs); i++)
		graph_zoom(&view->graphs[i], view->graphs[i].zoom);
	rank_listing(view);
}

static void press(struct view *view, uint32_t key)
{
	if (key == '/') {
		view->is_typing = true;
		view->typed.len = 0;
	} else if (key == '?') {
		view->shows_help = true;
	} else if (key == 't') {
		view->shows_table = !view->shows_table;
	} else if (key == 'd' && view->profile->differential) {
		switch_changes(view);
	} else if (key == PRESS_ESCAPE && view->search.matches) {
		search_clear(&view->search);
		filter_listing(view);
	} else if (view->shows_table) {
		press_in_table(view, key);
	} else {
		press_in_graph(view, key);
	}
}

bool view_press(struct view *view, uint32_t key)
{
	if (key == PRESS_OTHER)
		return true;
	if (key == PRESS_HANG_UP || (key == 'q' && !view->is_typing && !view->shows_help))
		return false;
	*view->notice.text = '\0';
	if (view->shows_help)
		view->shows_help = false;
	else if (view->is_typing)
		type(view, key);
	else
		press(view, key);
	return true;
}
