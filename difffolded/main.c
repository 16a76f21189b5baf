#include "common/model/shaping/shape.h"
#include "common/model/sort.h"
#include "formats/folded/folded.h"
#include "formats/load.h"

struct options {
	bool normalize, strip_hex;
	struct shape shape;
	struct read_options read;
	struct report report;
};

/* weight * to / from, cut to a whole number as Perl's is. Exact for whole numbers. */
static weight_t scale(weight_t weight, weight_t to, weight_t from)
{
	if (weight % WEIGHT_ONE == 0 && to % WEIGHT_ONE == 0 && from % WEIGHT_ONE == 0)
		return weight_of(
			(uint64_t)(weight / WEIGHT_ONE * (to / WEIGHT_ONE) / (from / WEIGHT_ONE)));

	double scaled = weight_to_double(weight) * weight_to_double(to) / weight_to_double(from);

	return scaled < 0x1p64 ? weight_of((uint64_t)scaled) : WEIGHT_MAX;
}

static bool compare(struct profile *profile, struct options *options, struct cli_operands files,
		    struct error *error)
{
	const struct cli_operands sides[] = { { files.items, 1 }, { files.items + 1, 1 } };

	if (!load_sides(profile, &options->read, sides, &options->report, error))
		return false;

	/* The totals stand for the lengths of the runs, which shaping does not change. */
	weight_t from = profile->total_before, to = profile->total;

	if (!shape_apply(&options->shape, profile, &options->report, error))
		return false;
	profile_sort(profile, PROFILE_BY_STACK, options->read.threads);
	if (options->normalize && from && from != to)
		for (size_t i = 0; i < profile->count; i++)
			profile->stacks[i]->before = scale(profile->stacks[i]->before, to, from);
	return true;
}

int main(int argc, char **argv)
{
	struct options options = { 0 };
	const struct cli_option table[] = {
		CLI_FLAG("normalize", &options.normalize,
			 "scale the counts before so that they add up to those after",
			 .letter = 'n'),
		CLI_FLAG("strip-hex", &options.strip_hex,
			 "write every 0x1f as 0x..., so that addresses that moved still match",
			 .letter = 's'),
		SHAPE_OPTIONS(&options.shape),
		READ_OPTIONS(&options.read),
		CLI_HEADING("General"),
		THREADS_OPTION(&options.read),
		CLI_END,
	};
	const struct cli_command command = {
		.usage = "[OPTION]... BEFORE AFTER",
		.summary =
			"Join two profiles of any format into `stack before after` lines, which\n"
			"flamegraph draws with growth in red and shrinkage in blue. Either may be -.",
		.options = table,
	};
	struct cli_operands files = cli_parse(argc, argv, &command);
	struct error error = ERROR_INIT;

	perf_options_check(&options.read.perf);
	if (files.count != 2)
		cli_usage_error("needs two files, the one before and the one after");
	if (strcmp(files.items[0], "-") == 0 && strcmp(files.items[1], "-") == 0)
		cli_usage_error("only one of the files can be stdin");

	struct profile *profile = profile_new();
	bool ok = (!options.strip_hex ||
		   shape_parse_rename("0x[0-9a-fA-F]+=0x...", &options.shape.rename, &error)) &&
		  compare(profile, &options, files, &error);
	struct output out = OUTPUT_STDOUT;

	report_print(&options.report);
	if (ok)
		folded_write(&out, profile);
	ok = ok && output_close(&out, &error);
	if (!ok)
		error_print(&error);
	profile_free(profile);
	shape_release(&options.shape);
	return ok && !options.report.damaged ? EXIT_SUCCESS : EXIT_FAILURE;
}
