#include "difffolded/verdict/runs.h"

#include "common/model/sort.h"

static bool load_run(struct run_file *run, const struct read_options *options,
		     struct report *report, struct error *error)
{
	const char *path = run->path;

	run->profile = profile_new();
	run->profile->wants = WANTS_SAMPLES;
	if (!load_files(run->profile, options, (struct cli_operands){ &path, 1 }, report, error))
		return strstr(error->text, path) ? false :
						   error_set(error, "%s: %s", path, error->text);
	/* Doubles will be summed, so they need an order that no race of threads has decided. */
	profile_sort(run->profile, PROFILE_BY_STACK, options->threads);
	return run->profile->total ||
	       error_set(error, "'%s' holds no stacks, so it is no run", path);
}

static bool load_side(struct run_files *side, struct cli_operands files,
		      struct read_options options, struct report *report, struct error *error)
{
	const char *unit = NULL;

	options.one_count = true;
	*side = (struct run_files){ alloc_zeroed(files.count, sizeof(*side->items)), files.count };
	for (size_t i = 0; i < files.count; i++) {
		struct run_file *run = &side->items[i];

		run->path = files.items[i];
		if (!load_run(run, &options, report, error))
			return false;
		if (unit && run->profile->unit && strcmp(unit, run->profile->unit) != 0)
			return error_set(error, "'%s' counts %s, but the runs beside it count '%s'",
					 run->path, run->profile->unit, unit);
		unit = unit ? unit : run->profile->unit;
	}
	return true;
}

static bool refuse_odd_runs(struct run_files side, struct report *report, struct error *error)
{
	struct buffer others = { 0 };

	for (const struct run_file *run = side.items; run < side.items + side.count; run++) {
		struct buffer oddity = { 0 };

		if (run->oddity == ODD_NOT) {
			buffer_printf(&others, "%s'%s'", others.len ? ", " : "", run->path);
			continue;
		}
		odd_run_describe(&oddity, run);
		report_remark(report, "'%s' %s", run->path, buffer_string(&oddity));
		buffer_release(&oddity);
	}
	/* Where most runs crashed, these are the ones. */
	report_remark(report, "the other runs are %s", buffer_string(&others));
	buffer_release(&others);
	return error_set(error,
			 "no verdict on runs so unlike: remove what is no run, or record again");
}

struct numbering {
	uint32_t run;
	enum side side;
};

static bool number_stack(void *context, struct stack *stack)
{
	const struct numbering *numbering = context;

	stack->metric = numbering->run;
	if (numbering->side == BEFORE) {
		stack->before = stack->weight;
		stack->weight = 0;
	}
	return true;
}

/* Takes over the profiles of the runs that it keeps. */
static bool add_side(struct runs *runs, enum side side, struct run_files files, struct error *error)
{
	struct profile *sum = profile_new();
	bool ok = profile_seal(sum, error);

	for (struct run_file *run = files.items; ok && run < files.items + files.count; run++) {
		struct numbering numbering = { (uint32_t)runs_count(runs), side };

		if (run->oddity != ODD_NOT) {
			LIST_ADD(runs->left_out, *run);
			continue;
		}
		runs->totals[numbering.run] = weight_to_double(run->profile->total);
		runs->count[side]++;
		profile_filter(run->profile, number_stack, &numbering);
		profile_absorb(sum, run->profile);
		run->profile = NULL;
		ok = profile_check_totals(sum, error);
	}
	if (ok) {
		runs->units[side] = sum->unit;
		runs->sampling[side] = sampling_of(sum, runs->count[side]);
	}
	profile_absorb(runs->profile, sum);
	return ok;
}

bool runs_read(struct runs *runs, const struct cli_operands files[SIDES],
	       const struct read_options *options, struct report *report, struct error *error)
{
	struct run_files sides[SIDES] = { 0 };

	runs->totals = alloc_zeroed(files[BEFORE].count + files[AFTER].count, sizeof(double));
	runs->profile = profile_new();
	runs->profile->differential = true;

	bool ok = profile_seal(runs->profile, error) &&
		  load_side(&sides[BEFORE], files[BEFORE], *options, report, error) &&
		  load_side(&sides[AFTER], files[AFTER], *options, report, error);

	if (ok)
		odd_runs_find(sides, runs->of_shares);
	for (enum side side = BEFORE; side < SIDES; side++) {
		ok = ok && (odd_runs_can_be_left_out(sides[side]) ?
				    add_side(runs, side, sides[side], error) :
				    refuse_odd_runs(sides[side], report, error));
		for (size_t i = 0; i < sides[side].count; i++)
			profile_free(sides[side].items[i].profile);
		free(sides[side].items);
	}
	return ok;
}

void runs_release(struct runs *runs)
{
	profile_free(runs->profile);
	free(runs->totals);
	free(runs->left_out.items);
}
