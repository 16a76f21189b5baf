#include "formats/pprof/columns.h"

#include <inttypes.h>
#include <stdio.h>

#include "formats/pprof/units.h"

static const char *chosen_name(const struct profile *profile)
{
	const char *name = "";
	size_t chosen = 0;

	for (size_t i = 0; i < profile->metric_count; i++)
		if (profile->metrics[i].chosen)
			name = chosen++ ? "" : profile->metrics[i].name;
	return name;
}

static int by_type(const void *left, const void *right)
{
	const struct pprof_column *a = left, *b = right;
	int order = strcmp(a->type, b->type);

	return order ? order : ORDER(a->metric, b->metric);
}

static void list_columns(struct pprof_columns *columns, const struct profile *profile)
{
	size_t others = 0;

	columns->items = alloc_zeroed(profile->metric_count + 1, sizeof(*columns->items));
	for (uint32_t i = 0; profile->aside_count && i < profile->metric_count; i++)
		if (!profile->metrics[i].chosen)
			columns->items[others++] = (struct pprof_column){ profile->metrics[i].name,
									  .metric = i };
	qsort(columns->items, others, sizeof(*columns->items), by_type);
	columns->items[others].type = chosen_name(profile);
	columns->count = others + 1;
	if (!others)
		return;
	columns->of_metric = alloc_resize(NULL, profile->metric_count, sizeof(uint32_t));
	for (size_t i = 0; i < profile->metric_count; i++)
		columns->of_metric[i] = (uint32_t)others;
	for (uint32_t i = 0; i < others; i++)
		columns->of_metric[columns->items[i].metric] = i;
}

static void measure(struct pprof_columns *columns, struct stack *const *stacks, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct pprof_column *column = &columns->items[pprof_column_of(columns, stacks[i])];
		weight_t weight = stacks[i]->weight, before = stacks[i]->before;

		column->total = weight_add(column->total, weight > before ? weight : before);
		while (weight % (WEIGHT_ONE / column->parts) ||
		       before % (WEIGHT_ONE / column->parts))
			column->parts *= 10;
	}
}

/* How many values make a unit. Fractions of a time become nanoseconds, which pprof can show. */
static uint64_t choose_parts(const struct pprof_column *column, uint64_t nanoseconds)
{
	uint64_t parts = column->parts < PPROF_MOST_PARTS ? column->parts : PPROF_MOST_PARTS;

	if (parts > 1 && nanoseconds)
		parts = nanoseconds;
	while (parts >= 10 && column->total / (WEIGHT_ONE / parts) > INT64_MAX)
		parts /= 10;
	return parts;
}

/* pprof prints any unit after each number, but for these two. */
static const char *unit_of_count(const char *type, const char *ours)
{
	return strcmp(ours, "samples") == 0 && strcmp(type, ours) != 0 ? "sample" : "count";
}

static void choose_unit(struct pprof_column *column, const char *ours)
{
	const struct pprof_measure *known = pprof_measure_of(span_of(ours));
	uint64_t nanoseconds = known ? known->nanoseconds : 0;
	uint64_t parts = choose_parts(column, nanoseconds);
	bool divided = parts > 1 && parts != nanoseconds;

	if (!*column->type)
		column->type = known ? known->type : ours;

	const char *unit = known ? known->theirs : unit_of_count(column->type, ours);

	snprintf(column->unit, sizeof(column->unit), divided ? "%s/%" PRIu64 : "%s",
		 parts == nanoseconds ? "nanoseconds" : unit, parts);
	column->step = WEIGHT_ONE / parts; /* NOLINT(clang-analyzer-core.DivideZero) */
	if (divided)
		message("pprof holds only whole numbers, so it will show '%s' %" PRIu64
			" times as large",
			column->type, parts);
	if (parts < column->parts)
		message("pprof holds only whole numbers, so '%s' was rounded to the unit '%s'",
			column->type, column->unit);
	if (column->total / column->step > INT64_MAX)
		message("'%s' adds up to more than 2^63 - 1, where pprof's own sums overflow",
			column->type);
}

bool pprof_columns_plan(struct pprof_columns *columns, const struct profile *profile,
			struct error *error)
{
	*columns = (struct pprof_columns){ 0 };
	list_columns(columns, profile);

	struct pprof_column *chosen = &columns->items[columns->count - 1];

	for (size_t i = 0; i < columns->count; i++)
		columns->items[i].parts = 1;
	measure(columns, profile->stacks, profile->count);
	measure(columns, profile->aside, profile->aside_count);
	for (struct pprof_column *column = columns->items; column <= chosen; column++) {
		const char *unit = column == chosen ? profile->unit :
						      profile->metrics[column->metric].unit;

		if (column->total > WEIGHT_MAX)
			return error_set(error,
					 "overflow: '%s' adds up to more than 2^64 - 1, the limit",
					 column->type);
		choose_unit(column, unit ? unit : "samples");
	}
	return true;
}

void pprof_columns_release(struct pprof_columns *columns)
{
	free(columns->items);
	free(columns->of_metric);
}

uint64_t pprof_column_value(const struct pprof_column *column, weight_t weight)
{
	return (uint64_t)((weight + column->step / 2) / column->step);
}
