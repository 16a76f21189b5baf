#include "common/model/shaping/shape.h"
#include "common/model/sort.h"
#include "formats/folded/folded.h"
#include "formats/folded/reader.h"

struct options {
	bool normalize, strip_hex;
	struct shape shape;
	struct reading reading;
};

static bool read_side(struct profile *profile, struct reading *reading, const char *path,
		      enum folded_side side, struct error *error)
{
	struct reading own = { .threads = reading->threads };
	uint64_t stacks;

	if (!folded_read_side(profile, &own, path, side, &stacks, error))
		return false;
	if (reading_report(&own) && !stacks) {
		reading_found_nothing(&own, FORMAT_FOLDED, "folded stack", error);
		return error_set(error, "%s: %s", path, error->text);
	}
	if (!stacks)
		message("'%s' holds no stacks", path);
	return true;
}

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
	if (!read_side(profile, &options->reading, files.items[0], FOLDED_BEFORE, error) ||
	    !read_side(profile, &options->reading, files.items[1], FOLDED_AFTER, error) ||
	    !profile_seal(profile, error) || !profile_check_totals(profile, error))
		return false;

	/* The totals stand for the lengths of the runs, which shaping does not change. */
	weight_t from = profile->total_before, to = profile->total;

	if (!shape_apply(&options->shape, profile, error))
		return false;
	profile_sort(profile, PROFILE_BY_STACK, options->reading.threads);
	if (options->normalize && from && from != to)
		for (size_t i = 0; i < profile->count; i++)
			profile->stacks[i]->before = scale(profile->stacks[i]->before, to, from);

	struct output out = OUTPUT_STDOUT;

	folded_write(&out, profile);
	return output_close(&out, error);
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
		CLI_HEADING("General"),
		READING_OPTIONS(&options.reading),
		CLI_END,
	};
	const struct cli_command command = {
		.usage = "[OPTION]... BEFORE AFTER",
		.summary =
			"Join two folded profiles into `stack before after` lines, which flamegraph\n"
			"draws with growth in red and shrinkage in blue. Either file may be -.",
		.options = table,
	};
	struct cli_operands files = cli_parse(argc, argv, &command);
	struct error error = ERROR_INIT;

	if (files.count != 2)
		cli_usage_error("needs two folded files, the one before and the one after");
	if (strcmp(files.items[0], "-") == 0 && strcmp(files.items[1], "-") == 0)
		cli_usage_error("only one of the files can be stdin");

	struct profile *profile = profile_new();
	bool ok = (!options.strip_hex ||
		   shape_parse_rename("0x[0-9a-fA-F]+=0x...", &options.shape.rename, &error)) &&
		  compare(profile, &options, files, &error);

	if (!ok)
		error_print(&error);
	profile_free(profile);
	shape_release(&options.shape);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
