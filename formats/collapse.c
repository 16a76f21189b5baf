#include "formats/collapse.h"

#include "common/model/view/sort.h"
#include "formats/folded/folded.h"

static bool write_view(const struct collapse *collapse, struct view *view, struct error *error)
{
	struct output out = OUTPUT_STDOUT;

	view_sort(view,
		  collapse->keeps_lines	     ? ORDER_BY_ARRIVAL_UNMERGED :
		  view->profile->in_sequence ? ORDER_BY_ARRIVAL :
					       ORDER_BY_STACK,
		  collapse->read.threads);
	folded_write(&out, view, collapse->read.threads);
	return output_close(&out, error);
}

int collapse_run(struct collapse *collapse, struct cli_operands operands)
{
	struct profile *profile = profile_new();
	struct error error = ERROR_INIT;
	struct report report = { 0 };
	struct view view;

	perf_options_check(&collapse->read.perf);
	collapse->read.one_count = true;
	profile->in_sequence = collapse->keeps_lines || collapse->read.perf.time_order;
	profile->wants = shape_wants(&collapse->shape);

	bool ok = load_files(&view, profile, &collapse->read, cli_files(operands), &report, &error);

	if (ok && view.count == 0)
		report_remark(&report,
			      "the input holds no samples to fold, so there is nothing to print");
	ok = ok && shape_apply(&collapse->shape, &view, &report, &error);
	report_print(&report);
	ok = ok && write_view(collapse, &view, &error);
	if (!ok)
		error_print(&error);
	view_release(&view);
	profile_free(profile);
	shape_release(&collapse->shape);
	return ok && !report.damaged ? EXIT_SUCCESS : EXIT_FAILURE;
}
