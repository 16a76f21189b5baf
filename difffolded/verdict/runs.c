#include "difffolded/verdict/runs.h"

#include <limits.h>

#include "common/model/view/sort.h"

static bool list_side(struct run_files *side, struct cli_operands files, struct error *error)
{
	const struct view *view = side->view;

	side->items = alloc_zeroed(side->count = files.count, sizeof(*side->items));
	for (size_t i = 0; i < view->count; i++) {
		size_t run = view_metric(view, view->stacks[i])->run - side->first;

		if (run < side->count)
			side->items[run].total += view->stacks[i]->before + view->stacks[i]->weight;
	}
	for (size_t run = 0; run < side->count; run++) {
		side->items[run].path = files.items[run];
		if (!side->items[run].total)
			return error_set(error, "'%s' holds no stacks, so it is no run",
					 files.items[run]);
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
	/* If most runs crashed, the good ones seem odd, so the others are named too. */
	report_remark(report, "the other runs are %s", buffer_string(&others));
	buffer_release(&others);
	return error_set(error,
			 "no verdict on runs so unlike: remove what is no run, or record again");
}

#define LEFT_OUT UINT_MAX

/* Gives each run that counts its new number. */
static void number_runs(struct runs *runs, enum side side, struct run_files files,
			unsigned *numbers)
{
	for (size_t i = 0; i < files.count; i++) {
		numbers[files.first + i] = files.items[i].oddity == ODD_NOT ?
						   (unsigned)runs_count(runs) :
						   LEFT_OUT;
		if (files.items[i].oddity != ODD_NOT) {
			LIST_ADD(runs->left_out, files.items[i]);
			continue;
		}
		runs->totals[runs_count(runs)] = weight_to_double(files.items[i].total);
		runs->count[side]++;
	}
}

/* Accepts the stacks of the runs from `first` up to `end`. */
struct run_range {
	const struct view *view;
	size_t first, end;
};

static bool is_in_range(void *context, struct stack *stack)
{
	const struct run_range *range = context;
	unsigned run = view_metric(range->view, stack)->run;

	return run >= range->first && run < range->end;
}

static void study_side(struct runs *runs, enum side side)
{
	size_t first = side == BEFORE ? 0 : runs->count[BEFORE];
	struct view own;

	view_copy(&own, &runs->view);
	view_filter(&own, is_in_range,
		    &(struct run_range){ &own, first, first + runs->count[side] });
	/* Under -n, the sides may differ in their units. */
	if (!own.unit.name)
		own.unit = view_metric(&own, own.stacks[0])->unit;
	if (side == BEFORE)
		runs->unit_before = own.unit.name;
	runs->sampling[side] = sampling_of(&own, runs->count[side]);
	view_release(&own);
}

static bool leave_odd_runs_out(struct runs *runs, struct run_files sides[SIDES],
			       struct report *report, struct error *error)
{
	size_t files = sides[BEFORE].count + sides[AFTER].count;
	struct view *view = &runs->view;

	odd_runs_find(sides, runs->of_shares);
	for (enum side side = BEFORE; side < SIDES; side++)
		if (!odd_runs_can_be_left_out(sides[side]))
			return refuse_odd_runs(sides[side], report, error);

	unsigned *numbers = alloc_zeroed(files, sizeof(*numbers));

	runs->totals = alloc_zeroed(files, sizeof(*runs->totals));
	for (enum side side = BEFORE; side < SIDES; side++)
		number_runs(runs, side, sides[side], numbers);
	for (size_t i = 0; i < view->metrics.count; i++)
		view->metrics.items[i].run = numbers[view->metrics.items[i].run];
	view_filter(view, is_in_range, &(struct run_range){ view, 0, runs_count(runs) });
	free(numbers);
	return true;
}

bool runs_read(struct runs *runs, const struct cli_operands files[SIDES],
	       struct read_options options, struct report *report, struct error *error)
{
	struct run_files sides[SIDES] = { { .view = &runs->view },
					  { .view = &runs->view, .first = files[BEFORE].count } };

	options.one_count = true;
	runs->profile = profile_new();
	runs->profile->wants = WANTS_SAMPLES;

	bool ok = load_sides(&runs->view, runs->profile, &options, files, true, report, error);

	/* Doubles will be summed, so they need an order that no race of threads has decided. */
	if (ok)
		view_sort(&runs->view, ORDER_BY_LOCATIONS, options.threads);
	ok = ok && list_side(&sides[BEFORE], files[BEFORE], error) &&
	     list_side(&sides[AFTER], files[AFTER], error) &&
	     leave_odd_runs_out(runs, sides, report, error);
	for (enum side side = BEFORE; side < SIDES; side++) {
		if (ok)
			study_side(runs, side);
		free(sides[side].items);
	}
	return ok;
}

void runs_release(struct runs *runs)
{
	view_release(&runs->view);
	profile_free(runs->profile);
	free(runs->totals);
	free(runs->left_out.items);
}
