#include "formats/collapse.h"

#include "formats/folded/folded.h"

static bool read_files(struct collapse *run, const struct collapser *collapser, void *self,
		       struct cli_operands files, struct error *error)
{
	bool ok = true;

	for (size_t i = 0; ok && i < files.count; i++) {
		struct input in;

		if (!input_open(&in, files.items[i], error))
			return false;
		ok = collapser->read(self, run, &in, error);
		input_close(&in);
	}
	return ok && (!collapser->flush || collapser->flush(self, run, error)) &&
	       profile_seal(run->profile, error);
}

static bool finish(struct collapse *run, const struct collapser *collapser, void *self,
		   struct error *error)
{
	bool skipped = reading_report(&run->reading);
	bool found = run->profile->count > 0;

	if (collapser->finish && !collapser->finish(self, run, error))
		return false;
	if (!found && skipped)
		return reading_found_nothing(&run->reading, collapser->format, collapser->wanted,
					     error);
	if (run->profile->count == 0)
		message("the input holds no samples to fold, so there is nothing to print");
	return profile_check_totals(run->profile, error);
}

static bool write_profile(struct collapse *run, struct error *error)
{
	struct output out = OUTPUT_STDOUT;

	profile_sort(run->profile, run->order, run->reading.threads);
	folded_write(&out, run->profile);
	return output_close(&out, error);
}

int collapse_run(struct collapse *run, const struct collapser *collapser, void *self,
		 struct cli_operands operands)
{
	struct error error = ERROR_INIT;

	run->profile = profile_new();
	run->profile->in_sequence = run->order == PROFILE_BY_ARRIVAL ||
				    run->order == PROFILE_BY_ARRIVAL_UNMERGED;

	bool ok = read_files(run, collapser, self, cli_files(operands), &error) &&
		  finish(run, collapser, self, &error) &&
		  shape_apply(&run->shape, run->profile, &error) && write_profile(run, &error);

	if (!ok)
		error_print(&error);
	profile_free(run->profile);
	run->profile = NULL;
	shape_release(&run->shape);
	return ok && !run->damaged ? EXIT_SUCCESS : EXIT_FAILURE;
}
