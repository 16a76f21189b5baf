/* Draws any folded text, with options that its length picks. No weight is lost on the way. */
#include <assert.h>
#include <fcntl.h>

#include "flamegraph/color/palette.h"
#include "flamegraph/layout.h"
#include "flamegraph/svg/svg.h"
#include "flamegraph/text/top.h"
#include "formats/load.h"
#include "tests/fuzz/as-file.h"

static struct graph_options options_from(size_t bits)
{
	static const char *const palettes[] = { "hot", "chain",	 "hotcold", "java",
						"js",  "python", "rust" };

	return (struct graph_options){
		.palette = palette_find(palettes[bits % COUNT_OF(palettes)]),
		.reverse = bits & 1,
		.flamechart = bits & 2,
		.sort_by_width = bits & 4,
		.truncation = bits & 4 ? TRUNCATE_LEFT : TRUNCATE_SMART,
		.hash = bits & 8,
		.human = bits & 8,
		.diff_total = bits & 16,
		.min_width = bits & 32 ? 100 : 0,
		.top = 3,
		.title = "",
		.subtitle = "",
		.notes = "",
		.name_type = "",
		.count_name = "ns",
		.factor = 1,
		.width = 1200,
		.frame_height = 16,
		.font_type = "",
		.font_size = 12,
		.font_width = 0.59,
		.background = { "white", "white" },
	};
}

static void draw(struct view *view, const struct graph_options *options)
{
	const struct tree_options tree_options = {
		.reverse = options->reverse,
		.in_input_order = options->flamechart,
		.mark_wakers = options->palette->marks_wakers,
		.min_weight = layout_min_weight(view, options),
	};
	struct output out = { .name = "nowhere", .fd = open("/dev/null", O_WRONLY) };
	struct painter *painter = painter_new(options, view, &ERROR_INIT);
	struct tree tree;

	top_write(&out, view, options);
	tree_build(&tree, view, &tree_options);
	assert(tree.nodes[TREE_ROOT].after == view->total);
	assert(tree.nodes[TREE_ROOT].before == view->total_before);
	svg_write(&out, &tree, painter, &(struct attributes){ 0 }, options);
	tree_release(&tree);
	painter_free(painter);
	output_release(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct graph_options options = options_from(size);
	struct profile *profile = profile_new();
	struct view view;
	struct read_options read = { .stays_home = true };
	struct report report = { 0 };
	const char *files[] = { as_file(data, size), NULL };

	profile->in_sequence = options.flamechart;
	if (load_files(&view, profile, &read, (struct cli_operands){ files, 1 }, &report,
		       &ERROR_INIT) &&
	    view.total)
		draw(&view, &options);
	report_drop_remarks(&report);
	view_release(&view);
	profile_free(profile);
	return 0;
}
