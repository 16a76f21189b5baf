#include "flamegraph/terminal/monitor.h"

#include "flamegraph/terminal/picture.h"
#include "flamegraph/terminal/screen.h"

struct monitor {
	struct graph_options options;
	struct view view;
	struct tree tree;
	struct painter *painter; /* NULL until there is something to show. */
	struct explorer explorer;
	bool is_idle; /* The latest view was empty, so the one before is kept for the user's place.
		       */

	/* Where the last key left the user, by names, so that frames may vanish and come back. */
	struct place {
		struct path zoom, selected; /* The root comes last. */
	} places[2];
	uint32_t function; /* Of the table's row; NO_LOCATION for the first, whatever that is. */
};

struct monitor *monitor_new(const struct graph_options *options)
{
	struct monitor *monitor = alloc_zeroed(1, sizeof(*monitor));

	*monitor = (struct monitor){ *options, .is_idle = true, .function = NO_LOCATION };
	return monitor;
}

static void drop_view(struct monitor *monitor)
{
	if (!monitor->painter)
		return;
	explorer_release(&monitor->explorer);
	painter_free(monitor->painter);
	tree_release(&monitor->tree);
	view_release(&monitor->view);
}

void monitor_free(struct monitor *monitor)
{
	drop_view(monitor);
	for (size_t i = 0; i < COUNT_OF(monitor->places); i++) {
		path_release(&monitor->places[i].zoom);
		path_release(&monitor->places[i].selected);
	}
	free(monitor);
}

static void note_names(struct path *names, const struct tree *tree, uint32_t node)
{
	for (names->depth = 0; node != TREE_ROOT; node = tree->nodes[node].parent)
		path_push(names, tree->nodes[node].name);
}

static void note_place(struct monitor *monitor)
{
	const struct listing *listing = &monitor->explorer.listing;
	const struct graph *graph = explorer_graph(&monitor->explorer);
	struct place *place = &monitor->places[monitor->explorer.options.reverse];

	note_names(&place->zoom, graph->tree, graph->zoom);
	note_names(&place->selected, graph->tree, graph->selected);
	monitor->function = listing->selected ? listing->shown.items[listing->selected].id :
						NO_LOCATION;
}

/* The frame that the names lead to, or else the last that is on the way. */
static uint32_t find_node(struct graph *graph, const struct path *names)
{
	uint32_t node = TREE_ROOT;

	for (size_t i = names->depth; i-- > 0;) {
		if (graph->callers)
			callers_grow(graph->callers, node, 0);

		const struct node *nodes = graph->tree->nodes;
		uint32_t child = nodes[node].first_child;

		while (child != TREE_NONE && nodes[child].name != names->frames[i])
			child = nodes[child].next_sibling;
		if (child == TREE_NONE)
			break;
		node = child;
	}
	return node;
}

static void find_place(struct monitor *monitor, const struct explorer *before)
{
	struct explorer *explorer = &monitor->explorer;
	struct listing *listing = &explorer->listing;

	for (size_t i = 0; i < COUNT_OF(monitor->places); i++) {
		struct graph *graph = &explorer->graphs[i];

		graph->zoom = find_node(graph, &monitor->places[i].zoom);
		graph->selected = find_node(graph, &monitor->places[i].selected);
		graph->first_depth = before->graphs[i].first_depth;
	}
	explorer_search(explorer, buffer_span(&before->search.text));
	for (size_t i = 0; i < listing->shown.count; i++)
		if (listing->shown.items[i].id == monitor->function)
			listing->selected = i;
	listing->first = before->listing.first;
	buffer_add(&explorer->typed, buffer_span(&before->typed));
	explorer->is_typing = before->is_typing;
	explorer->shows_table = before->shows_table;
	explorer->shows_help = before->shows_help;
	explorer->notice = before->notice;
}

void monitor_replace(struct monitor *monitor, struct view view)
{
	struct monitor before = *monitor;

	if ((monitor->is_idle = !view.total)) {
		view_release(&view);
		return;
	}
	monitor->options = before.painter ? before.explorer.options :
					    graph_options_complete(&before.options, RENDER_TERMINAL,
								   view.unit.name);
	monitor->view = view;
	tree_build(&monitor->tree, &monitor->view, &(struct tree_options){ .threads = 1 });
	monitor->painter = painter_new(&monitor->options, &monitor->view, &ERROR_INIT);
	explorer_open(&monitor->explorer, &monitor->tree, &monitor->options);
	find_place(monitor, &before.explorer);
	drop_view(&before);
}

void monitor_draw(struct monitor *monitor, const char *heading, const char *hints)
{
	struct explorer *explorer = &monitor->explorer;
	struct screen_size size = screen_clear();
	struct look bar = { .reverse = true };

	if (monitor->is_idle) {
		screen_put(0, 0, size.columns, span_of(heading), bar);
		screen_put(size.rows / 2, 0, size.columns, SPAN("No samples in this time."),
			   (struct look){ 0 });
	} else {
		explorer->options.title = heading;
		picture_draw(explorer, monitor->painter);
		if (monitor_takes_any_key(monitor) || explorer->shows_table ||
		    explorer->search.matches || *explorer->notice.text)
			return;
	}
	screen_put(size.rows - 1, 0, size.columns, span_of(hints), bar);
}

bool monitor_takes_any_key(const struct monitor *monitor)
{
	return !monitor->is_idle && (monitor->explorer.is_typing || monitor->explorer.shows_help);
}

bool monitor_press(struct monitor *monitor, uint32_t key)
{
	if (monitor->is_idle || key == PRESS_OTHER)
		return key != 'q' && key != PRESS_HANG_UP;
	if (key == 'a' && !monitor_takes_any_key(monitor)) {
		error_set(&monitor->explorer.notice,
			  "for the source, add --terminal; it opens at the end");
		return true;
	}

	bool goes_on = explorer_press(&monitor->explorer, key);

	note_place(monitor);
	return goes_on;
}
