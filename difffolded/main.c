#include <math.h>

#include "common/model/shaping/shape.h"
#include "common/model/view/sort.h"
#include "difffolded/join.h"
#include "difffolded/program.h"
#include "difffolded/verdict/writers.h"
#include "formats/folded/folded.h"
#include "formats/folders.h"

#define EXIT_REGRESSION 3
#define MOST_RENAMINGS 8 /* Each costs a pass over the profile. */

struct options {
	bool normalize, strip_hex;
	verdict_writer *writer; /* NULL for a plain diff. */
	double limit;
	struct time_range spans[SIDES];
	struct shape shape;
	struct read_options read;
};

static bool parse_report(const char *text, void *target, struct error *error)
{
	return (*(verdict_writer **)target = verdict_writer_named(text)) ||
	       error_set(error, "'%s' is not text, markdown or json", text);
}

static bool parse_limit(const char *text, void *target, struct error *error)
{
	struct span number = span_of(text);
	weight_t percent;

	span_strip_suffix(&number, "%");
	if (!weight_parse(number, &percent))
		return error_set(error, "'%s' is not a percentage of 0 or more", text);
	*(double *)target = weight_to_double(percent) / 100;
	return true;
}

static struct cli_operands parse(struct options *options, int argc, char **argv)
{
	const struct cli_option table[] = {
		CLI_FLAG("normalize", &options->normalize,
			 "compare shares: scale the sides to the same total", .letter = 'n'),
		CLI_FLAG("strip-hex", &options->strip_hex,
			 "write 0x1f as 0x..., so that moved addresses match", .letter = 's'),
		CLI_CUSTOM("before", "START,END", time_range_parse, &options->spans[BEFORE],
			   "as --time, for the first side alone"),
		CLI_CUSTOM("after", "START,END", time_range_parse, &options->spans[AFTER],
			   "likewise; with both, one input can be both sides"),
		CLI_HEADING("A verdict (best from five runs a side: see record --repeat)"),
		CLI_CUSTOM("report", "FORM", parse_report, &options->writer,
			   "list the sure changes as text, markdown or json"),
		CLI_CUSTOM("fail-above", "PERCENT", parse_limit, &options->limit,
			   "exit 3 on a sure growth above this share of the whole"),
		SHAPE_OPTIONS(&options->shape),
		READ_OPTIONS(&options->read),
		CLI_HEADING("General"),
		COUNT_NAME_OPTION(&options->read),
		THREADS_OPTION(&options->read),
		CLI_END,
	};
	const struct cli_command command = {
		.usage = "[OPTION]... BEFORE AFTER",
		.summary =
			"Join two profiles of any format into `stack before after` lines, which\n"
			"flamegraph draws with growth in red and shrinkage in blue. Either may be -,\n"
			"or a folder with a file for each run.",
		.options = table,
	};
	struct cli_operands files = cli_parse(argc, argv, &command);

	perf_options_check(&options->read.perf);
	if (files.count != 2 &&
	    !(files.count == 1 && options->spans[BEFORE].given && options->spans[AFTER].given))
		cli_usage_error("needs two files, the one before and the one after");
	if (strcmp(files.items[0], "-") == 0 && strcmp(files.items[files.count - 1], "-") == 0)
		cli_usage_error("only one of the files can be stdin");
	if (!options->writer && isfinite(options->limit))
		options->writer = verdict_writer_named("text");
	options->read.time_before = options->spans[BEFORE].given ? options->spans[BEFORE] :
								   options->read.time;
	if (options->spans[AFTER].given)
		options->read.time = options->spans[AFTER];
	options->read.choice.compares_shares = options->normalize;
	options->shape.tidy |= options->writer != NULL;
	return files;
}

static void match_programs(struct view *view, struct report *report)
{
	struct renaming renaming;

	for (int i = 0; i < MOST_RENAMINGS && program_find_renaming(view, &renaming); i++) {
		report_remark(report, "taking '%.*s' before for '%.*s' after",
			      SPAN_ARG(profile_title(view->profile, renaming.before)),
			      SPAN_ARG(profile_title(view->profile, renaming.after)));
		program_rename(view, renaming);
	}
}

static bool shape(struct view *view, struct options *options, struct report *report,
		  struct error *error)
{
	if (options->strip_hex &&
	    !shape_parse_rename("0x[0-9a-fA-F]+=0x...", &options->shape.rename, error))
		return false;
	if (!shape_apply(&options->shape, view, report, error))
		return false;
	if (options->shape.tidy)
		match_programs(view, report);
	return true;
}

static bool has_unit(const struct view *view, const struct options *options)
{
	for (size_t i = 0; i < view->metrics.count; i++)
		if (view->metrics.items[i].chosen && view->metrics.items[i].unit.name)
			return true;
	return options->read.choice.count_name;
}

/* Whether the files are runs, each with a start and an end of its own for --time to count from. */
static bool has_own_ends(struct cli_operands files, const struct time_range *range)
{
	return files.count > 1 &&
	       (time_range_has(range, TIME_AFTER_FIRST) ||
		time_range_has(range, TIME_BEFORE_LAST)) &&
	       !period_of_file(files.items[0], &(struct period){ 0 });
}

static bool join(struct view *view, struct options *options, const struct cli_operands *sides,
		 struct report *report, struct error *error)
{
	bool as_runs = has_own_ends(sides[BEFORE], &options->read.time_before) ||
		       has_own_ends(sides[AFTER], &options->read.time);

	if (!load_sides(view, view->profile, &options->read, sides, as_runs, report, error))
		return false;

	/* The totals stand for the lengths of the runs, which shaping does not change. */
	weight_t from = view->total_before, to = view->total;

	if (!shape(view, options, report, error))
		return false;
	view_sort(view, ORDER_BY_STACK, options->read.threads);
	join_check(view, options->shape.tidy, report);
	if (options->normalize)
		join_scale(view, to, from, has_unit(view, options), report);
	else if (sides[BEFORE].count != sides[AFTER].count &&
		 !(options->read.time_before.given && options->read.time.given))
		report_remark(report,
			      "the sides are sums of %zu and %zu runs; -n makes them compare",
			      sides[BEFORE].count, sides[AFTER].count);
	return true;
}

static int print_diff(struct options *options, const struct cli_operands *sides,
		      struct error *error)
{
	struct profile *profile = profile_new();
	struct view view = { .profile = profile };
	struct output out = OUTPUT_STDOUT;
	struct report report = { 0 };

	profile->wants = shape_wants(&options->shape);

	bool ok = join(&view, options, sides, &report, error);

	report_print(&report);
	if (ok)
		folded_write(&out, &view, options->read.threads);
	ok = ok && output_close(&out, error);
	view_release(&view);
	profile_free(profile);
	return ok && !report.damaged ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int print_verdict(struct options *options, const struct cli_operands *sides,
			 struct error *error)
{
	struct verdict verdict = { .limit = options->limit };
	struct output out = OUTPUT_STDOUT;
	struct report report = { 0 };
	struct runs runs = { .of_shares = options->normalize };
	bool ok = runs_read(&runs, sides, options->read, &report, error) &&
		  shape(&runs.view, options, &report, error) &&
		  verdict_reach(&verdict, &runs, error);

	report_print(&report);
	if (ok)
		options->writer(&out.pending, &verdict);
	ok = ok && output_close(&out, error);
	/* In CI, no verdict must not look like a pass. */
	if (ok && verdict.undecided && isfinite(verdict.limit))
		ok = error_set(error, "--fail-above needs more runs, as the noise of these is %s",
			       verdict.basis == BASIS_NONE ? "unknown" : "too great");
	verdict_release(&verdict);
	runs_release(&runs);
	if (!ok || report.damaged)
		return EXIT_FAILURE;
	return verdict.fails ? EXIT_REGRESSION : EXIT_SUCCESS;
}

static bool list_sides(struct cli_operands sides[SIDES], struct arena *paths,
		       struct cli_operands operands, struct read_options *read, struct error *error)
{
	struct cli_operands first = { operands.items, 1 };
	struct cli_operands last = { operands.items + operands.count - 1, 1 };
	struct report report = { 0 };
	bool ok = folders_expand(&sides[BEFORE], paths, first, &read->time_before, &report,
				 error) &&
		  folders_expand(&sides[AFTER], paths, last, &read->time, &report, error);

	report_print(&report);
	return ok;
}

int main(int argc, char **argv)
{
	struct options options = { .limit = INFINITY };
	struct cli_operands operands = parse(&options, argc, argv), sides[SIDES] = { 0 };
	struct error error = ERROR_INIT;
	struct arena paths = { 0 };
	int status = EXIT_FAILURE;

	if (list_sides(sides, &paths, operands, &options.read, &error))
		status = (options.writer ? print_verdict : print_diff)(&options, sides, &error);
	if (status == EXIT_FAILURE && *error.text)
		error_print(&error);
	arena_release(&paths);
	shape_release(&options.shape);
	return status;
}
