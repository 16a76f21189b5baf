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
	bool is_dropped;
};

static bool convert_stack(void *conversions, struct stack *stack)
{
	const struct conversion *conversion = (const struct conversion *)conversions +
					      stack->metric;

	stack->weight = unit_convert(stack->weight, conversion->from, conversion->to);
	stack->before = unit_convert(stack->before, conversion->from, conversion->to);
	return !conversion->is_dropped;
}

static void convert(struct view *view, struct conversion *conversions)
{
	view_filter(view, convert_stack, conversions);
	for (size_t i = 0; i < view->samples.count; i++) {
		struct sample *sample = &view->samples.items[i];
		const struct conversion *conversion = &conversions[sample->stack->metric];

		sample->weight = unit_convert(sample->weight, conversion->from, conversion->to);
	}
}

/* How the inputs measure one subject. */
struct pace {
	uint64_t interval;
	bool is_uneven; /* They have several intervals, or one has a time. */
};

static void pace_add(struct pace *pace, const struct metric *metric, bool is_default)
{
	if (!pace->interval)
		pace->interval = metric->interval;
	if (metric->interval)
		pace->is_uneven |= metric->interval != pace->interval;
	else
		pace->is_uneven |= is_default && metric->unit.dimension == UNIT_TIME;
}

/* Returns, by metric, whether its subject has an uneven pace. A default that does not say what it
 * measures goes with the other defaults, and so they then share one. */
static bool *find_uneven(const struct metrics *metrics, const struct view *view)
{
	struct pace *paces = alloc_zeroed(metrics->subjects.count, sizeof(*paces)),
		    defaults = { 0 };
	bool *is_uneven = alloc_zeroed(view->metrics.count, sizeof(*is_uneven)), has_vague = false;

	for (int pass = 0; pass < 2; pass++) { /* The second has all the paces. */
		for (size_t i = 0; i < metrics->inputs.count; i++) {
			for (size_t k = 0; k < metrics->inputs.items[i].offers.count; k++) {
				struct offer offer = metrics->inputs.items[i].offers.items[k];
				const struct metric *metric = &view->metrics.items[offer.metric];

				pace_add(&paces[offer.subject], metric, offer.is_default);
				if (offer.is_default) {
					pace_add(&defaults, metric, true);
					has_vague |= metric->unit.name &&
						     !metrics->subjects.texts[offer.subject].len;
				}
				is_uneven[offer.metric] |= paces[offer.subject].is_uneven ||
							   (offer.is_default && has_vague &&
							    defaults.is_uneven);
			}
		}
	}
	free(paces);
	return is_uneven;
}

void conversion_time_samples(const struct metrics *metrics, struct choice_options options,
			     struct view *view)
{
	enum dimension wanted = unit_named(options.count_name).dimension;
	bool wants_time = wanted == UNIT_TIME, changes = false;
	bool wants_counts = wanted == UNIT_COUNT ||
			    (metrics->asked && strcmp(metrics->asked, "samples") == 0);
	struct conversion *conversions = alloc_zeroed(view->metrics.count, sizeof(*conversions));
	bool *is_uneven = find_uneven(metrics, view);

	for (size_t i = 0; i < view->metrics.count; i++) {
		struct metric *metric = &view->metrics.items[i];
		bool must = is_uneven[metric->negates ? metric->negates : i] && !wants_counts;

		if (!metric->interval || !(wants_time || must))
			continue;
		conversions[i].from.size = metric->interval;
		conversions[i].to = metric->unit = unit_named("ns");
		metric->stated_unit = NULL;
		metric->interval = 0;
		changes = true;
	}
	if (changes)
		convert(view, conversions);
	free(is_uneven);
	free(conversions);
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
		conversion->is_dropped = !metric->chosen && !(view->holds & WANTS_ALL_METRICS &&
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
		convert(view, conversions);
	free(conversions);
}
