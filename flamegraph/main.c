#include "flamegraph/command-line.h"
#include "flamegraph/source/disassembler.h"
#include "flamegraph/terminal/screen.h"

#define EXIT_NO_STACK 2
#define FEW_SAMPLES 100

/* Scripts look for both of these texts, the one on stderr and the one in the image. A file that
 * -o names is left as it was. */
static int report_no_stack(const struct request *request, struct error *cause)
{
	if (*cause->text)
		error_print(cause);
	message("ERROR: No stack counts found");
	if (!request->output.path &&
	    !render_nothing(&request->graph, request->output.rendering, cause))
		error_print(cause);
	return EXIT_NO_STACK;
}

/* Drops the options that this profile gives no meaning to, and says so. */
static void reconcile(struct graph_options *options, enum rendering rendering,
		      const struct view *view)
{
	const char *unit = options->count_name ? options->count_name : view->unit.name;
	char total[WEIGHT_TEXT_SIZE];

	if (view->total < weight_of(FEW_SAMPLES) && (!unit || strcmp(unit, "samples") == 0) &&
	    rendering != RENDER_FORMAT)
		message("Stack count is low (%s), so the shares may be far off",
			weight_format(view->total, total).ptr);
	if (options->total && options->total < view->total) {
		message("ignoring --total, as the input holds more (%s)",
			weight_format(view->total, total).ptr);
		options->total = 0;
	}
	if (options->diff_total && !view->differential) {
		message("ignoring --diff-total, as the input is not differential; see difffolded");
		options->diff_total = false;
	}
	if (options->by == BY_CHANGE && !view->differential) {
		message("ignoring --by change, as the input is not differential; see difffolded");
		options->by = BY_SELF;
	}
	if (rendering == RENDER_HTML && *options->name_attributes)
		message("ignoring --nameattr, which only the SVG has a use for");
}

static int run(struct profile *profile, struct view *view, struct request *request,
	       struct error *error)
{
	bool shows_before = request->graph.diff_total || request->graph.by == BY_CHANGE ||
			    request->output.rendering == RENDER_HTML;
	struct report report = { 0 };

	if (request->output.rendering == RENDER_TERMINAL && !screen_check(error))
		return EXIT_FAILURE;
	if (request->graph.source.shows_instructions && !disassembler_check(error))
		return EXIT_FAILURE;
	profile->in_sequence = request->graph.flamechart || request->read.perf.time_order;
	profile->wants = destination_wants(request->output, &request->graph) |
			 shape_wants(&request->shape);
	/* The pattern is for the names as they will be shown. */
	if (!request->shape.demangle && !request->shape.tidy && !request->shape.rename.count)
		profile->close_up = request->graph.source.annotated;

	bool ok = load_files(view, profile, &request->read, request->files, &report, error) &&
		  shape_apply(&request->shape, view, &report, error);

	report_print(&report);
	if (!ok && !report.refused)
		return EXIT_FAILURE;
	if (!ok || (!view->total && !(shows_before && view->total_before)))
		return report_no_stack(request, error);
	reconcile(&request->graph, request->output.rendering, view);
	if (!render(view, &request->graph, &request->output, 1, error))
		return EXIT_FAILURE;
	return report.damaged ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	struct request request = request_parse(argc, argv);
	struct profile *profile = profile_new();
	struct error error = ERROR_INIT;
	struct view view = { 0 };
	int status = run(profile, &view, &request, &error);

	if (status == EXIT_FAILURE && *error.text)
		error_print(&error);
	view_release(&view);
	profile_free(profile);
	request_release(&request);
	return status;
}
