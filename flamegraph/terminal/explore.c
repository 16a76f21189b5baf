#include "flamegraph/terminal/explore.h"

#include "flamegraph/terminal/picture.h"
#include "flamegraph/terminal/screen.h"

bool explore_tree(const struct tree *tree, struct painter *painter, struct annotator *annotator,
		  const struct graph_options *options, struct error *error)
{
	struct explorer explorer;

	explorer_open(&explorer, tree, options);
	explorer.source.annotator = annotator;

	bool ok = screen_open(error);

	if (ok) {
		do
			picture_draw(&explorer, painter);
		while (explorer_press(&explorer, screen_await_key()));
		screen_close();
	}
	explorer_release(&explorer);
	return ok;
}
