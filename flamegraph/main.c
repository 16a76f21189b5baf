#include "flamegraph/color/palette.h"
#include "flamegraph/html/html.h"
#include "flamegraph/svg/layout.h"
#include "flamegraph/svg/svg.h"
#include "flamegraph/text/top.h"
#include "formats/folded/reader.h"

#define EXIT_NO_STACK 2
#define FEW_SAMPLES 100

static bool read_profile(struct profile *profile, struct graph_options *options,
			 struct cli_operands files, struct error *error)
{
	struct reading *reading = &options->reading;

	profile->in_sequence = options->flamechart;
	if (!folded_read(profile, reading, files, error))
		/* Another tool's format is not a failure to read: it is input with no stack. */
		return reading->refused && profile->count == 0;
	if (reading_report(reading) && profile->count == 0)
		reading_found_nothing(reading, FORMAT_FOLDED, "folded stack", error);
	return shape_apply(&options->shape, profile, error);
}

/* Scripts look for both of these texts, the one on stderr and the one in the image. */
static int report_no_stack(const struct graph_options *options, struct error *cause)
{
	struct output out = OUTPUT_STDOUT;

	if (*cause->text)
		error_print(cause);
	message("ERROR: No stack counts found");
	if (options->html)
		html_write_error(&out, options);
	else if (!options->top)
		svg_write_error(&out, options);
	if (!output_close(&out, cause))
		error_print(cause);
	return EXIT_NO_STACK;
}

/* Drops the options that this profile gives no meaning to, and says so. */
static void reconcile(struct graph_options *options, const struct profile *profile)
{
	char total[WEIGHT_TEXT_SIZE];

	if (profile->total < weight_of(FEW_SAMPLES) && strcmp(options->count_name, "samples") == 0)
		message("Stack count is low (%s), so the shares may be far off",
			weight_format(profile->total, total).ptr);
	if (options->total && options->total < profile->total) {
		message("ignoring --total, as the input holds more (%s)",
			weight_format(profile->total, total).ptr);
		options->total = 0;
	}
	if (options->diff_total && !profile->differential) {
		message("ignoring --diff-total, as the input is not differential; see difffolded");
		options->diff_total = false;
	}
	if (options->html && *options->name_attributes)
		message("ignoring --nameattr, which only the SVG has a use for");
}

static bool write_graph(struct output *out, const struct tree *tree, struct painter *painter,
			const struct graph_options *options, struct error *error)
{
	if (options->html) {
		html_write(out, tree, painter, options);
		return true;
	}

	struct attributes attributes = { 0 };
	bool ok = !*options->name_attributes ||
		  attributes_load(&attributes, options->name_attributes, error);

	if (ok)
		svg_write(out, tree, painter, &attributes, options);
	attributes_release(&attributes);
	return ok;
}

static bool draw(struct output *out, struct profile *profile, const struct graph_options *options,
		 struct error *error)
{
	const struct tree_options tree_options = {
		.reverse = options->reverse && !options->html,
		.in_input_order = options->flamechart,
		.mark_wakers = options->palette->marks_wakers,
		.min_weight = options->html ? 0 : layout_min_weight(profile, options),
		.threads = options->reading.threads,
	};
	struct tree tree;

	tree_build(&tree, profile, &tree_options);

	struct painter *painter = painter_new(options, profile, error);
	bool ok = painter && write_graph(out, &tree, painter, options, error) &&
		  output_close(out, error) && painter_save(painter, error);

	painter_free(painter);
	tree_release(&tree);
	return ok;
}

static int run(struct profile *profile, struct graph_options *options, struct cli_operands files,
	       struct error *error)
{
	if (!read_profile(profile, options, files, error))
		return EXIT_FAILURE;
	if (!profile->total && !((options->diff_total || options->html) && profile->total_before))
		return report_no_stack(options, error);
	reconcile(options, profile);

	struct output out = OUTPUT_STDOUT;

	if (options->top)
		top_write(&out, profile, options);

	bool ok = options->top ? output_close(&out, error) : draw(&out, profile, options, error);

	output_release(&out);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	struct graph_options options;
	struct cli_operands files = graph_options_parse(&options, argc, argv);
	struct profile *profile = profile_new();
	struct error error = ERROR_INIT;
	int status = run(profile, &options, files, &error);

	if (status == EXIT_FAILURE)
		error_print(&error);
	profile_free(profile);
	graph_options_release(&options);
	return status;
}
