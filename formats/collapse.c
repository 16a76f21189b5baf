#include "formats/collapse.h"

#include "common/model/sort.h"
#include "formats/folded/folded.h"

static bool write_profile(const struct collapse *run, struct profile *profile, struct error *error)
{
	struct output out = OUTPUT_STDOUT;

	profile_sort(profile,
		     run->keeps_lines	  ? PROFILE_BY_ARRIVAL_UNMERGED :
		     profile->in_sequence ? PROFILE_BY_ARRIVAL :
					    PROFILE_BY_STACK,
		     run->read.threads);
	folded_write(&out, profile, run->read.threads);
	return output_close(&out, error);
}

int collapse_run(struct collapse *run, struct cli_operands operands)
{
	struct profile *profile = profile_new();
	struct error error = ERROR_INIT;
	struct report report = { 0 };

	perf_options_check(&run->read.perf);
	run->read.one_count = true;
	profile->in_sequence = run->keeps_lines || run->read.perf.time_order;

	bool ok = load_files(profile, &run->read, cli_files(operands), &report, &error);

	if (ok && profile->count == 0)
		report_remark(&report,
			      "the input holds no samples to fold, so there is nothing to print");
	ok = ok && shape_apply(&run->shape, profile, &report, &error);
	report_print(&report);
	ok = ok && write_profile(run, profile, &error);
	if (!ok)
		error_print(&error);
	profile_free(profile);
	shape_release(&run->shape);
	return ok && !report.damaged ? EXIT_SUCCESS : EXIT_FAILURE;
}
