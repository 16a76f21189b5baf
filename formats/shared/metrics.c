#include "formats/shared/metrics.h"

#include "common/tables/dict.h"

static const struct {
	const char *subject, *names;
} synonyms[] = {
	{ "", "samples sample time bytes space" },
	{ "cpu", "cpu-time cpu_time cputime process_cpu cpu-clock task-clock cycles cpu-cycles "
		 "cpu-samples" },
	{ "wall", "wall-time wall_time wall-clock" },
	{ "offcpu", "off-cpu off_cpu offcpu-time" },
	{ "alloc", "alloc_space alloc-space" },
	{ "live", "inuse_space heap heap-space" },
};

static bool is_modifier(char c)
{
	return c && strchr("ukhIGHpPSDWebR", c);
}

/* Any other word between the slashes is the event of a PMU. */
static bool is_setting(struct span term)
{
	span_strip_prefix(&term, "no-");
	return span_has(term, '=') || span_is(term, "inherit") || span_is(term, "overwrite") ||
	       span_is(term, "percore");
}

struct span metrics_bare_event(struct span name)
{
	struct span terms = name, base = span_split(&terms, '/');

	terms = span_has(terms, '/') ? span_split(&terms, '/') : SPAN("");

	struct span first_term = span_split(&terms, ',');

	if (first_term.len && !is_setting(first_term))
		base = first_term;

	struct span bare = span_before(base, base.len - span_trailing(base, is_modifier));

	return span_strip_suffix(&bare, ":") ? bare : base;
}

struct span metrics_subject(struct span name)
{
	for (size_t i = 0; i < COUNT_OF(synonyms); i++)
		if (span_is_among(name, synonyms[i].names))
			return span_of(synonyms[i].subject);
	return name;
}

static struct offering *input_in_hand(const struct metrics *metrics)
{
	return &metrics->inputs.items[metrics->inputs.count - 1];
}

void metrics_begin_input(struct metrics *metrics, const char *name)
{
	LIST_ADD(metrics->inputs, (struct offering){ .name = alloc_string(span_of(name)),
						     .is_before = metrics->profile->adds_before });
	intern_release(&metrics->offered);
	metrics->preferred = PLAIN_METRIC;
	metrics->preferred_has_weight = false;
}

void metrics_end_input(struct metrics *metrics, uint32_t fallback)
{
	struct offering *input = input_in_hand(metrics);
	bool has_default = false;

	if (!input->offers.count && !input->has_own_choice && fallback != PLAIN_METRIC)
		metrics_offer(metrics, fallback, SPAN(""), true);
	for (size_t i = 0; i < input->offers.count; i++) {
		struct offer *offer = &input->offers.items[i];

		offer->is_default |= offer->metric == metrics->preferred;
		has_default |= offer->is_default;
	}
	if (input->offers.count && !has_default)
		input->offers.items[0].is_default = true;
	if (!input->offers.count) {
		free(input->name);
		path_release(&input->ruled_out);
		metrics->inputs.count--;
	}
}

uint32_t metrics_describe(const struct metrics *metrics, struct metric metric)
{
	metric.source = metrics->source;
	metric.run = metrics->run;
	return profile_add_metric(metrics->profile, metric);
}

void metrics_offer(struct metrics *metrics, uint32_t metric, struct span name, bool is_default)
{
	struct offering *input = input_in_hand(metrics);

	if (intern_add(&metrics->offered, DICT_KEY(metric)) < input->offers.count)
		return;

	struct span subject = metrics_subject(metrics_bare_event(name));

	LIST_ADD(input->offers,
		 (struct offer){ metric, intern_add(&metrics->subjects, subject), is_default });
	while (metrics->is_asked.count <= metric)
		LIST_ADD(metrics->is_asked, false);
	metrics->is_asked.items[metric] =
		metrics->asked && (!subject.len || span_is(name, metrics->asked) ||
				   span_equal(subject, metrics_subject(span_of(metrics->asked))));
}

uint32_t metrics_add(struct metrics *metrics, const char *name, const char *unit)
{
	uint32_t metric = metrics_describe(metrics,
					   (struct metric){ name, .unit = unit_named(unit) });

	metrics_offer(metrics, metric, span_of(name), false);
	return metric;
}

void metrics_prefer(struct metrics *metrics, uint32_t metric)
{
	if (metrics->preferred == PLAIN_METRIC)
		metrics->preferred = metric;
}

void metrics_rule_out(struct metrics *metrics, uint32_t metric)
{
	path_push(&input_in_hand(metrics)->ruled_out, metric);
}

void metrics_take_charge(struct metrics *metrics)
{
	input_in_hand(metrics)->has_own_choice = true;
}

bool metrics_need(const struct metrics *metrics, uint32_t metric)
{
	if (metrics->profile->wants & WANTS_ALL_METRICS)
		return true;
	if (metrics->asked)
		return metrics->is_asked.items[metric];
	return metric == metrics->preferred || !metrics->preferred_has_weight ||
	       !metrics->has_one_input;
}

void metrics_release(struct metrics *metrics)
{
	for (size_t i = 0; i < metrics->inputs.count; i++) {
		free(metrics->inputs.items[i].name);
		free(metrics->inputs.items[i].offers.items);
		path_release(&metrics->inputs.items[i].ruled_out);
	}
	free(metrics->inputs.items);
	free(metrics->is_asked.items);
	intern_release(&metrics->subjects);
	intern_release(&metrics->offered);
}
