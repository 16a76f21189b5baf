#include "flamegraph/terminal/explore.h"

#include "flamegraph/terminal/picture.h"
#include "flamegraph/terminal/screen.h"

bool explore_tree(const struct tree *tree, struct painter *painter,
		  const struct graph_options *options, struct error *error)
{
	struct view view;

	view_open(&view, tree, options);

	bool ok = screen_open(error);

	if (ok) {
		do
			picture_draw(&view, painter);
		while (view_press(&view, screen_await_key()));
		screen_close();
	}
	view_release(&view);
	return ok;
}
