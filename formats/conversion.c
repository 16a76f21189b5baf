#include "formats/conversion.h"

struct unit conversion_source(const struct metric *metric, struct choice_options options)
{
	struct unit given = unit_named(options.count_name);

	return !metric->unit.name && unit_is_measure(given) ? given : metric->unit;
}

struct unit conversion_target(const struct view *view, struct choice_options options,
			      struct unit unit)
{
	struct unit given = unit_named(options.count_name);

	if (unit_is_measure(given) && units_convert(given, unit))
		return given;
	for (size_t i = 0; i < view->metrics.count; i++) {
		const struct metric *metric = &view->metrics.items[i];

		if (metric->chosen && units_convert(unit, metric->unit) &&
		    metric->unit.size < unit.size)
			unit = metric->unit;
	}
	return unit;
}

/* What becomes of one metric's weights. */
struct conversion {
	struct unit from, to;
	size_t inputs; /* That offer it. */
	bool is_kept;
};

static bool convert_stack(void *conversions, struct stack *stack)
{
	const struct conversion *conversion = (const struct conversion *)conversions +
					      stack->metric;

	stack->weight = unit_convert(stack->weight, conversion->from, conversion->to);
	stack->before = unit_convert(stack->before, conversion->from, conversion->to);
	return conversion->is_kept;
}

void conversion_apply(const struct metrics *metrics, struct choice_options options,
		      struct view *view)
{
	struct conversion *conversions = alloc_zeroed(view->metrics.count, sizeof(*conversions));
	bool changes = false;

	for (size_t i = 0; i < metrics->inputs.count; i++) {
		const struct offering *input = &metrics->inputs.items[i];

		for (size_t k = 0; k < input->offers.count; k++)
			conversions[input->offers.items[k].metric].inputs++;
		for (size_t k = 0; k < input->ruled_out.depth; k++)
			conversions[input->ruled_out.frames[k]].inputs++;
	}
	for (size_t i = 0; i < view->metrics.count; i++) {
		struct metric *metric = &view->metrics.items[i];
		struct conversion *conversion = &conversions[i];
		struct unit unit = conversion_source(metric, options);
		size_t inputs = conversions[metric->negates ? metric->negates : i].inputs;

		metric->is_offered_by_all = inputs && inputs == metrics->inputs.count;
		conversion->is_kept = metric->chosen || (view->holds & WANTS_ALL_METRICS &&
							 metric->is_offered_by_all);
		if (metric->chosen && unit_is_measure(unit)) {
			conversion->from = unit;
			conversion->to = metric->unit = conversion_target(view, options, unit);
			if (unit.size != metric->unit.size)
				metric->stated_unit = NULL;
		}
		/* One that is kept, but not chosen, still has to leave the totals. */
		changes |= (!metric->chosen && (*metric->name || inputs)) ||
			   conversion->from.size != conversion->to.size;
	}
	if (changes)
		view_filter(view, convert_stack, conversions);
	for (size_t i = 0; changes && i < view->samples.count; i++) {
		struct sample *sample = &view->samples.items[i];
		const struct conversion *conversion = &conversions[sample->stack->metric];

		sample->weight = unit_convert(sample->weight, conversion->from, conversion->to);
	}
	free(conversions);
}
