#include "formats/pprof/columns.h"

#include <inttypes.h>

#include "formats/pprof/schema.h"
#include "formats/shared/metrics.h"

static int by_place(const void *left, const void *right)
{
	const struct metric *a = ((const struct pprof_column *)left)->metric;
	const struct metric *b = ((const struct pprof_column *)right)->metric;
	int order = a->stated_unit && b->stated_unit ? 0 :
		    a->chosen != b->chosen	     ? ORDER(a->chosen, b->chosen) :
						       strcmp(a->name, b->name);

	return order ? order : ORDER(a, b);
}

/* `cpu` for `cpu-clock` and `process_cpu`. Empty for two that are no synonyms. */
static const char *common_name(const char *a, const char *b)
{
	struct span subject = metrics_subject(span_of(a));

	return span_equal(subject, metrics_subject(span_of(b))) ? subject.ptr : "";
}

static void list_columns(struct pprof_columns *columns, const struct view *view)
{
	const struct metric *metrics = view->metrics.items;
	struct pprof_column chosen = { "", .metric = &metrics[PLAIN_METRIC] };
	bool is_first = true;

	columns->items = alloc_zeroed(view->metrics.count, sizeof(*columns->items));
	columns->of_metric = alloc_zeroed(view->metrics.count, sizeof(uint32_t));
	for (const struct metric *metric = metrics; metric < metrics + view->metrics.count;
	     metric++) {
		if (metric->negates || !*metric->name)
			continue;
		if (!metric->chosen) {
			columns->items[columns->count] = (struct pprof_column){ metric->name,
										.metric = metric };
			columns->count += metric->is_offered_by_all;
		} else if (is_first) {
			chosen = (struct pprof_column){ metric->name, .metric = metric };
			is_first = false;
		} else if (strcmp(chosen.type, metric->name) != 0) {
			chosen = (struct pprof_column){ common_name(chosen.type, metric->name),
							.metric = &metrics[PLAIN_METRIC] };
		}
	}
	columns->items[columns->count++] = chosen;
	qsort(columns->items, columns->count, sizeof(*columns->items), by_place);
	for (uint32_t i = 0; i < columns->count; i++) {
		columns->items[i].parts = 1;
		columns->of_metric[columns->items[i].metric - metrics] = i;
		columns->chosen = columns->items[i].metric->chosen ? i : columns->chosen;
	}
	for (size_t i = 0; i < view->metrics.count; i++)
		if (metrics[i].chosen || metrics[i].negates)
			columns->of_metric[i] = metrics[i].chosen ?
							(uint32_t)columns->chosen :
							columns->of_metric[metrics[i].negates];
}

static void make_whole(struct pprof_column *column, weight_t weight)
{
	while (weight % (WEIGHT_ONE / column->parts))
		column->parts *= 10;
}

static void measure(struct pprof_columns *columns, const struct view *view)
{
	for (size_t i = 0; i < view->count; i++) {
		const struct stack *stack = view->stacks[i];
		struct pprof_column *column = &columns->items[columns->of_metric[stack->metric]];

		column->total = weight_add(column->total, stack->weight > stack->before ?
								  stack->weight :
								  stack->before);
		make_whole(column, stack->weight);
		make_whole(column, stack->before);
	}
	for (size_t i = 0; i < view->samples.count; i++)
		make_whole(
			&columns->items[columns->of_metric[view->samples.items[i].stack->metric]],
			view->samples.items[i].weight);
}

/* How many values make a unit. Fractions of a time become nanoseconds, which pprof can show. */
static uint64_t choose_parts(const struct pprof_column *column, uint64_t nanoseconds)
{
	uint64_t parts = lesser(column->parts, PPROF_MOST_PARTS);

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

static void choose_unit(struct pprof_column *column, struct unit ours)
{
	uint64_t nanoseconds = ours.dimension == UNIT_TIME ? ours.size : 0;
	uint64_t parts = choose_parts(column, nanoseconds);
	bool divided = parts > 1 && parts != nanoseconds;
	struct buffer text = { 0 };

	if (!*column->type)
		column->type = nanoseconds ? "time" : unit_is_measure(ours) ? "space" : ours.name;

	const char *unit = unit_is_measure(ours) ? ours.word :
						   unit_of_count(column->type, ours.name);

	if (column->metric->stated_unit && parts == 1 && ours.size == column->metric->unit.size &&
	    units_convert(ours, column->metric->unit))
		unit = column->metric->stated_unit;
	else if (parts == nanoseconds)
		unit = "nanoseconds";
	buffer_printf(&text, divided ? "%s/%" PRIu64 : "%s", unit, parts);
	column->unit = (char *)buffer_string(&text);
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

bool pprof_columns_plan(struct pprof_columns *columns, const struct view *view, struct error *error)
{
	*columns = (struct pprof_columns){ 0 };
	list_columns(columns, view);
	measure(columns, view);
	for (size_t i = 0; i < columns->count; i++) {
		struct pprof_column *column = &columns->items[i];
		struct unit unit = i == columns->chosen ? view->unit : column->metric->unit;

		if (column->total > WEIGHT_MAX)
			return error_set(error,
					 "overflow: '%s' adds up to more than 2^64 - 1, the limit",
					 column->type);
		choose_unit(column, unit.name ? unit : unit_named("samples"));
	}
	return true;
}

void pprof_columns_release(struct pprof_columns *columns)
{
	for (size_t i = 0; i < columns->count; i++)
		free(columns->items[i].unit);
	free(columns->items);
	free(columns->of_metric);
}

uint64_t pprof_column_value(const struct pprof_column *column, weight_t weight)
{
	return (uint64_t)((weight + column->step / 2) / column->step);
}
