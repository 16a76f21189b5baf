#include "formats/collapse.h"

#include "common/model/view/sort.h"
#include "formats/folded/folded.h"

static bool write_view(const struct collapse *run, struct view *view, struct error *error)
{
	struct output out = OUTPUT_STDOUT;

	view_sort(view,
		  run->keeps_lines	     ? ORDER_BY_ARRIVAL_UNMERGED :
		  view->profile->in_sequence ? ORDER_BY_ARRIVAL :
					       ORDER_BY_STACK,
		  run->read.threads);
	folded_write(&out, view, run->read.threads);
	return output_close(&out, error);
}

int collapse_run(struct collapse *run, struct cli_operands operands)
{
	struct profile *profile = profile_new();
	struct error error = ERROR_INIT;
	struct report report = { 0 };
	struct view view;

	perf_options_check(&run->read.perf);
	run->read.one_count = true;
	profile->in_sequence = run->keeps_lines || run->read.perf.time_order;
	profile->wants = shape_wants(&run->shape);

	bool ok = load_files(&view, profile, &run->read, cli_files(operands), &report, &error);

	if (ok && view.count == 0)
		report_remark(&report,
			      "the input holds no samples to fold, so there is nothing to print");
	ok = ok && shape_apply(&run->shape, &view, &report, &error);
	report_print(&report);
	ok = ok && write_view(run, &view, &error);
	if (!ok)
		error_print(&error);
	view_release(&view);
	profile_free(profile);
	shape_release(&run->shape);
	return ok && !report.damaged ? EXIT_SUCCESS : EXIT_FAILURE;
}
