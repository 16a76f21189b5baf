#include "difffolded/verdict/runs.h"

#include "common/model/sort.h"

struct reader {
	struct runs *runs;
	struct read_options options;
	struct report *report;
	enum side side;
};

static bool number_stack(void *context, struct stack *stack)
{
	const struct reader *reader = context;

	stack->metric = (uint32_t)runs_count(reader->runs);
	if (reader->side == BEFORE) {
		stack->before = stack->weight;
		stack->weight = 0;
	}
	return true;
}

static bool load_run(struct reader *reader, struct profile *run, const char *path,
		     struct error *error)
{
	bool ok = load_files(run, &reader->options, (struct cli_operands){ &path, 1 },
			     reader->report, error);

	if (!ok)
		return strstr(error->text, path) ? false :
						   error_set(error, "%s: %s", path, error->text);
	return run->total || error_set(error, "'%s' holds no stacks, so it is no run", path);
}

static bool add_run(struct reader *reader, struct profile *side, const char *path,
		    struct error *error)
{
	struct runs *runs = reader->runs;
	struct profile *run = profile_new();

	run->wants = WANTS_SAMPLES;

	bool ok = load_run(reader, run, path, error);

	if (ok && side->unit && run->unit && strcmp(side->unit, run->unit) != 0)
		ok = error_set(error, "'%s' counts %s, but the runs beside it count '%s'", path,
			       run->unit, side->unit);
	if (!ok) {
		profile_free(run);
		return false;
	}
	/* Doubles will be summed, so they need an order that no race of threads has decided. */
	profile_sort(run, PROFILE_BY_STACK, reader->options.threads);
	runs->lengths[runs_count(runs)] = weight_to_double(run->total);
	profile_filter(run, number_stack, reader);
	runs->count[reader->side]++;
	profile_absorb(side, run);
	return profile_check_totals(side, error);
}

static bool add_side(struct reader *reader, struct cli_operands files, struct error *error)
{
	struct runs *runs = reader->runs;
	struct profile *side = profile_new();
	bool ok = profile_seal(side, error);

	for (size_t i = 0; ok && i < files.count; i++)
		ok = add_run(reader, side, files.items[i], error);
	if (ok) {
		runs->units[reader->side] = side->unit;
		runs->sampling[reader->side] = sampling_of(side, files.count);
	}
	profile_absorb(runs->profile, side);
	return ok;
}

bool runs_read(struct runs *runs, const struct cli_operands files[SIDES],
	       const struct read_options *options, struct report *report, struct error *error)
{
	struct reader reader = { runs, *options, report, BEFORE };

	reader.options.one_count = true;
	runs->lengths = alloc_zeroed(files[BEFORE].count + files[AFTER].count, sizeof(double));
	runs->profile = profile_new();
	runs->profile->differential = true;

	bool ok = profile_seal(runs->profile, error);

	for (; ok && reader.side < SIDES; reader.side++)
		ok = add_side(&reader, files[reader.side], error);
	return ok;
}

void runs_release(struct runs *runs)
{
	profile_free(runs->profile);
	free(runs->lengths);
}
