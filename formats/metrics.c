#include "formats/metrics.h"

#define MOST_LISTED 16

uint32_t metrics_add(struct metrics *metrics, struct span name, struct span unit)
{
	struct buffer key = { 0 };

	buffer_printf(&key, "%.*s%c%.*s%c", SPAN_ARG(name), 0, SPAN_ARG(unit), 0);
	uint32_t metric = intern_add(&metrics->keys, buffer_span(&key));
	buffer_release(&key);
	return metric;
}

static const char *name_of(const struct metrics *metrics, uint32_t metric)
{
	return metrics->keys.texts[metric].ptr;
}

void metrics_prefer(struct metrics *metrics, uint32_t metric)
{
	if (!metrics->has_preferred)
		metrics->preferred = metric;
	metrics->has_preferred = true;
}

static bool is_chosen(const struct metrics *metrics, uint32_t metric)
{
	return metrics->asked ? strcmp(name_of(metrics, metric), metrics->asked) == 0 :
				metric == metrics->preferred;
}

bool metrics_need(const struct metrics *metrics, uint32_t metric)
{
	return metrics->wants_all || (!metrics->asked && !metrics->has_preferred) ||
	       is_chosen(metrics, metric);
}

bool metrics_choose(const struct metrics *metrics, struct profile *profile, struct report *report,
		    struct error *error)
{
	struct buffer others = { 0 };
	const char *chosen = NULL;
	size_t listed = 0;

	for (uint32_t metric = 0; metric < metrics->keys.count; metric++) {
		const char *name = name_of(metrics, metric), *unit = name + strlen(name) + 1;

		profile_add_metric(profile, span_of(name), *unit ? unit : NULL,
				   is_chosen(metrics, metric));
		if (is_chosen(metrics, metric))
			chosen = name;
		else if (listed++ < MOST_LISTED)
			buffer_printf(&others, "%s'%s'", others.len ? ", " : "", name);
	}
	if (listed > MOST_LISTED)
		buffer_add_string(&others, " and more");
	profile_choose_metrics(profile);
	if (!chosen)
		error_set(error, "the input has no metric '%s'; it has %s", metrics->asked,
			  buffer_string(&others));
	else if (listed && !metrics->asked)
		report_remark_on(report, REMARK_ON_OPTIONS, "",
				 "kept the metric '%s'; --metric chooses among the others: %s",
				 chosen, buffer_string(&others));
	buffer_release(&others);
	return chosen;
}

void metrics_release(struct metrics *metrics)
{
	intern_release(&metrics->keys);
}
