/* Each metric that some input offers is a candidate. Every input answers it with the most similar
 * metric that it has, and the candidate whose worst answer is best wins. The winner's answers are
 * then summed, if their units add up. */
#include "formats/choice.h"

#include "formats/conversion.h"

enum likeness {
	UNRELATED,
	SAME_SUBJECT, /* But in units that do not convert. */
	SAME_UNIT, /* And one of the two is vague: it does not say what it measures. */
	SAME,
};

struct chooser {
	const struct metrics *metrics;
	struct choice_options options;
	struct view *view;
	bool *has_weight; /* By metric. */
};

struct answer {
	const struct offer *offer;
	enum likeness likeness;
};

/* How good a candidate is. The first member that differs decides. */
struct merit {
	unsigned as_asked; /* See match_with_asked(). */
	unsigned fits; /* As `likeness`, but all answers that can be summed are equally good. */
	unsigned has_weight;
	unsigned defaults; /* How many inputs answer with their default. */
	unsigned likeness; /* Of the worst answer. */
	unsigned is_like_a_default; /* Both are times, say. */
};

static const struct metric *metric_of(const struct chooser *chooser, const struct offer *offer)
{
	return &chooser->view->metrics.items[offer->metric];
}

static bool is_vague(const struct chooser *chooser, const struct offer *offer)
{
	return chooser->metrics->subjects.texts[offer->subject].len == 0;
}

/* A vague `time` may be taken for what its peer is mainly about, but not for its lock waits. */
static bool stands_for(const struct chooser *chooser, const struct offer *vague,
		       const struct offer *peer)
{
	return is_vague(chooser, vague) && peer->is_default;
}

static enum likeness likeness_of(const struct chooser *chooser, const struct offer *candidate,
				 const struct offer *offer)
{
	struct unit wanted = metric_of(chooser, candidate)->unit;
	struct unit unit = metric_of(chooser, offer)->unit;
	bool same_subject = candidate->subject == offer->subject;

	/* Counts of no unit go with anything, and have no say among metrics that have one. */
	if (!unit.name && same_subject)
		return SAME;
	if (!unit.name)
		return wanted.name || is_vague(chooser, offer) || is_vague(chooser, candidate) ?
			       SAME_UNIT :
			       UNRELATED;
	if (!units_convert(wanted, unit))
		return same_subject && !is_vague(chooser, offer) ? SAME_SUBJECT : UNRELATED;
	if (same_subject)
		return SAME;
	return stands_for(chooser, offer, candidate) || stands_for(chooser, candidate, offer) ?
		       SAME_UNIT :
		       UNRELATED;
}

static bool have_one_name(const struct chooser *chooser, const struct offer *a,
			  const struct offer *b)
{
	return strcmp(metric_of(chooser, a)->name, metric_of(chooser, b)->name) == 0;
}

/* With nothing like the candidate, an input answers with its default. */
static struct answer answer_of(const struct chooser *chooser, const struct offering *input,
			       const struct offer *candidate)
{
	struct answer best = { input->offers.items, UNRELATED };
	unsigned best_rank = 0;

	for (size_t i = 0; i < input->offers.count; i++) {
		const struct offer *offer = &input->offers.items[i];
		enum likeness likeness = likeness_of(chooser, candidate, offer);
		bool is_namesake = likeness && have_one_name(chooser, candidate, offer);
		unsigned rank = likeness << 2 | is_namesake << 1 | offer->is_default;

		if (rank > best_rank) {
			best = (struct answer){ offer, likeness };
			best_rank = rank;
		}
	}
	return best;
}

static bool is_picked(const struct offer *offer, struct answer answer)
{
	return offer == answer.offer || (offer->is_default && answer.offer->is_default);
}

static struct merit merit_of(const struct chooser *chooser, const struct offer *candidate)
{
	const struct metrics *metrics = chooser->metrics;
	enum dimension dimension = metric_of(chooser, candidate)->unit.dimension;
	struct merit merit = { .likeness = SAME };

	for (size_t i = 0; i < metrics->inputs.count; i++) {
		const struct offering *input = &metrics->inputs.items[i];
		struct answer answer = answer_of(chooser, input, candidate);

		if (metric_of(chooser, answer.offer)->unit.name || !answer.likeness)
			merit.likeness = (unsigned)lesser(merit.likeness, answer.likeness);
		merit.defaults += answer.offer->is_default;
		for (size_t k = 0; k < input->offers.count; k++) {
			const struct offer *offer = &input->offers.items[k];

			merit.has_weight |= is_picked(offer, answer) &&
					    chooser->has_weight[offer->metric];
			merit.is_like_a_default |= offer->is_default &&
						   metric_of(chooser, offer)->unit.dimension ==
							   dimension;
		}
	}
	merit.fits = merit.likeness > SAME_SUBJECT ? SAME : merit.likeness;
	return merit;
}

static int compare_merits(struct merit a, struct merit b)
{
	int order = ORDER(a.as_asked, b.as_asked);

	order = order ? order : ORDER(a.fits, b.fits);
	order = order ? order : ORDER(a.has_weight, b.has_weight);
	order = order ? order : ORDER(a.defaults, b.defaults);
	order = order ? order : ORDER(a.likeness, b.likeness);
	return order ? order : ORDER(a.is_like_a_default, b.is_like_a_default);
}

/* 2 for the metric that --metric names, or where that does not apply; 1 for a synonym; else 0. */
static unsigned match_with_asked(const struct chooser *chooser, const struct offering *input,
				 const struct offer *offer)
{
	const struct metrics *metrics = chooser->metrics;

	if (!metrics->asked || input->has_own_choice ||
	    strcmp(metric_of(chooser, offer)->name, metrics->asked) == 0)
		return 2;
	return !is_vague(chooser, offer) && span_equal(metrics->subjects.texts[offer->subject],
						       metrics_subject(span_of(metrics->asked)));
}

/* NULL if no input has the one that was asked for. */
static const struct offer *find_best(const struct chooser *chooser)
{
	const struct metrics *metrics = chooser->metrics;
	unsigned char *tried = alloc_zeroed(chooser->view->metrics.count, 1);
	const struct offer *best = NULL;
	struct merit best_merit = { 0 };

	for (size_t i = 0; i < metrics->inputs.count; i++) {
		const struct offering *input = &metrics->inputs.items[i];

		for (size_t k = 0; k < input->offers.count; k++) {
			const struct offer *offer = &input->offers.items[k];
			unsigned as_asked = match_with_asked(chooser, input, offer);

			/* A lone input with its own choice may have thousands of events. */
			if (!as_asked || tried[offer->metric] & 1 << offer->is_default ||
			    (input->has_own_choice && metrics->inputs.count == 1 &&
			     (best || !offer->is_default)))
				continue;
			tried[offer->metric] |= 1 << offer->is_default;

			struct merit merit = merit_of(chooser, offer);

			merit.as_asked = as_asked;

			int order = compare_merits(merit, best_merit);

			if (order > 0 ||
			    (order == 0 && strcmp(metric_of(chooser, offer)->name,
						  metric_of(chooser, best)->name) < 0)) {
				best = offer;
				best_merit = merit;
			}
		}
	}
	free(tried);
	return best;
}

/* Lists the metrics of some inputs, without those that are chosen if `only_others`. */
static const char *list_metrics(struct buffer *list, const struct chooser *chooser,
				const struct offering *inputs, size_t count, bool only_others)
{
	struct intern names = { 0 };

	for (const struct offering *input = inputs; input < inputs + count; input++) {
		for (size_t i = 0; i < input->offers.count; i++) {
			const struct metric *metric = metric_of(chooser, &input->offers.items[i]);

			if (*metric->name &&
			    !(only_others && (metric->chosen || input->has_own_choice)))
				intern_add(&names, span_of(metric->name));
		}
	}
	return report_list(list, &names);
}

/* Not known if the metrics that an input sums differ in theirs. */
static struct unit unit_of_input(const struct chooser *chooser, const struct offering *input,
				 struct answer answer)
{
	struct unit unit = conversion_source(metric_of(chooser, answer.offer), chooser->options);

	for (size_t i = 0; i < input->offers.count; i++)
		if (is_picked(&input->offers.items[i], answer) &&
		    !units_convert(unit,
				   conversion_source(metric_of(chooser, &input->offers.items[i]),
						     chooser->options)))
			return (struct unit){ 0 };
	return unit;
}

/* An input, with what it gives to the sum. */
struct summand {
	const struct offering *input;
	struct answer answer;
	struct unit unit;
};

static bool can_count_samples(const struct chooser *chooser, struct summand summand)
{
	return metric_of(chooser, summand.answer.offer)->sums_periods ||
	       unit_is(summand.unit, "samples");
}

static bool check_units(const struct chooser *chooser, struct summand a, struct summand b,
			struct error *error)
{
	bool are_sides = a.input->is_before != b.input->is_before;
	const char *or_shares = are_sides ? ", or compare shares with -n" : "";

	if (units_convert(a.unit, b.unit) || (!b.unit.name && !unit_is_measure(a.unit)))
		return true;
	if (!b.unit.name)
		return error_set(
			error,
			"%s counts %s, but the counts of %s have no unit; give theirs with "
			"--countname, as in '--countname %s'%s",
			a.input->name, a.unit.word, b.input->name, a.unit.name, or_shares);
	return error_set(error, "%s counts %s, but %s counts %s, which do not %s; %s%s",
			 a.input->name, a.unit.word, b.input->name, b.unit.word,
			 are_sides ? "compare" : "add up",
			 can_count_samples(chooser, a) && can_count_samples(chooser, b) ?
				 "count both with --samples" :
				 "choose a --metric that both have",
			 or_shares);
}

static bool refuse_unrelated(const struct chooser *chooser, const struct offering *input,
			     const struct offering *peer, struct error *error)
{
	struct buffer own = { 0 }, peers = { 0 };

	list_metrics(&own, chooser, input, 1, false);
	if (chooser->metrics->asked)
		error_set(error, "%s has no metric '%s'; it has %s", input->name,
			  chooser->metrics->asked, buffer_string(&own));
	else
		error_set(error,
			  "the inputs have no metric in common: %s has %s, but %s has %s. To join "
			  "them all the same, fold each with collapse-generic first",
			  peer->name, list_metrics(&peers, chooser, peer, 1, false), input->name,
			  buffer_string(&own));
	buffer_release(&own);
	buffer_release(&peers);
	return false;
}

/* Among the inputs that must be alike, the one that the others are checked against: the first of
 * those with a unit and the best answer. */
static struct summand leader_for(const struct chooser *chooser, const struct summand *summands,
				 struct summand summand)
{
	struct summand leader = summand;

	for (size_t i = chooser->metrics->inputs.count; i-- > 0;) {
		struct summand other = summands[i];

		if (chooser->options.compares_shares &&
		    other.input->is_before != summand.input->is_before)
			continue;
		if (!other.unit.name == !leader.unit.name ?
			    other.answer.likeness >= leader.answer.likeness :
			    !leader.unit.name)
			leader = other;
	}
	return leader;
}

static bool check_summands(const struct chooser *chooser, const struct summand *summands,
			   struct report *report, struct error *error)
{
	struct summand leader = { 0 };

	for (size_t i = 0; i < chooser->metrics->inputs.count; i++) {
		struct summand summand = summands[i];
		const struct offer *offer = summand.answer.offer;

		if (!i || summand.input->is_before != summands[i - 1].input->is_before)
			leader = leader_for(chooser, summands, summand);
		if (!summand.answer.likeness && chooser->metrics->asked)
			return refuse_unrelated(chooser, summand.input, leader.input, error);
		if (!check_units(chooser, leader, summand, error))
			return false;
		if (summand.answer.likeness)
			continue;
		if (leader.answer.likeness || offer->subject != leader.answer.offer->subject)
			return refuse_unrelated(chooser, summand.input, leader.input, error);
		report_remark(report, "the sides have no metric in common; one has '%s'",
			      metric_of(chooser, offer)->name);
	}
	return true;
}

static void mark_chosen(const struct chooser *chooser, const struct summand *summands)
{
	struct view *view = chooser->view;

	view->unit = summands[0].unit;
	for (size_t i = 0; i < chooser->metrics->inputs.count; i++) {
		const struct offering *input = summands[i].input;

		for (size_t k = 0; k < input->offers.count; k++)
			view->metrics.items[input->offers.items[k].metric].chosen |=
				is_picked(&input->offers.items[k], summands[i].answer);
		if (!units_convert(view->unit, summands[i].unit))
			view->unit = (struct unit){ 0 };
	}
	view->unit = conversion_target(view, chooser->options, view->unit);
}

/* Files of one format share a metric's stacks, so it cannot count for one of them alone. */
static bool check_picks(const struct chooser *chooser, const struct summand *summands,
			struct error *error)
{
	for (size_t i = 0; i < chooser->metrics->inputs.count; i++) {
		const struct offering *input = summands[i].input;

		for (size_t k = 0; k < input->offers.count; k++) {
			const struct offer *offer = &input->offers.items[k];

			if (metric_of(chooser, offer)->chosen &&
			    !is_picked(offer, summands[i].answer) &&
			    offer->subject != summands[i].answer.offer->subject)
				return error_set(
					error, "%s has both '%s' and '%s'; choose with --metric",
					input->name, metric_of(chooser, offer)->name,
					metric_of(chooser, summands[i].answer.offer)->name);
		}
	}
	return true;
}

static void remark_on_others(const struct chooser *chooser, const struct summand *summands,
			     const struct offer *best, struct report *report)
{
	const struct metrics *metrics = chooser->metrics;
	const struct metric *chosen = metric_of(chooser, best);
	const char *why = "";
	struct buffer others = { 0 };

	for (size_t i = 0; i < metrics->inputs.count; i++)
		if (!summands[i].answer.offer->is_default)
			why = metrics->inputs.count > 1 ? " of every input" :
							  ", as the default one is empty";
	list_metrics(&others, chooser, metrics->inputs.items, metrics->inputs.count, true);
	if (metrics->asked && *chosen->name && !summands[0].input->has_own_choice &&
	    strcmp(chosen->name, metrics->asked) != 0)
		report_remark(report, "the input has no metric '%s', so its '%s' stands for that",
			      metrics->asked, chosen->name);
	if (others.len && !metrics->asked)
		report_remark_on(report, REMARK_ON_OPTIONS, "",
				 "kept the metric '%s'%s; --metric chooses among the others: %s",
				 chosen->name, why, buffer_string(&others));
	buffer_release(&others);
}

/* --countname may call a count anything, but cannot make bytes of a time. */
static bool check_count_name(const struct chooser *chooser, struct error *error)
{
	struct unit given = unit_named(chooser->options.count_name), unit = chooser->view->unit;

	return !unit_is_measure(given) || !unit_is_measure(unit) || units_convert(given, unit) ||
	       error_set(error, "the input counts %s, which --countname cannot convert to %s",
			 unit.word, given.word);
}

static bool choose(const struct chooser *chooser, const struct offer *best, struct report *report,
		   struct error *error)
{
	const struct metrics *metrics = chooser->metrics;
	struct summand *summands = alloc_zeroed(metrics->inputs.count, sizeof(*summands));

	for (size_t i = 0; i < metrics->inputs.count; i++) {
		const struct offering *input = &metrics->inputs.items[i];
		struct answer answer = answer_of(chooser, input, best);

		summands[i] = (struct summand){ input, answer,
						unit_of_input(chooser, input, answer) };
	}
	mark_chosen(chooser, summands);

	bool ok = check_summands(chooser, summands, report, error) &&
		  check_picks(chooser, summands, error) && check_count_name(chooser, error);

	if (ok)
		remark_on_others(chooser, summands, best, report);
	free(summands);
	return ok;
}

/* For a --metric that no input has. That is an error, unless none has a choice of metrics. */
static const struct offer *handle_missing_metric(const struct chooser *chooser,
						 struct report *report, struct error *error)
{
	const struct metrics *metrics = chooser->metrics;
	struct buffer all = { 0 };

	list_metrics(&all, chooser, metrics->inputs.items, metrics->inputs.count, false);
	if (all.len)
		error_set(error, "the input has no metric '%s'; it has %s", metrics->asked,
			  buffer_string(&all));
	else
		report_remark_on(report, REMARK_ON_OPTIONS, "",
				 "--metric has no effect: the input offers no choice");

	const struct offer *any = all.len ? NULL : metrics->inputs.items[0].offers.items;

	buffer_release(&all);
	return any;
}

static bool *find_weights(const struct metrics *metrics, const struct view *view)
{
	bool *has_weight = alloc_zeroed(view->metrics.count, sizeof(*has_weight));

	for (size_t i = 0; metrics->subjects.count > 1 && i < view->count; i++) {
		const struct stack *stack = view->stacks[i];
		uint32_t negated = view_metric(view, stack)->negates;

		has_weight[negated ? negated : stack->metric] |= stack->weight || stack->before;
	}
	return has_weight;
}

bool choice_make(const struct metrics *metrics, struct choice_options options, struct view *view,
		 struct report *report, struct error *error)
{
	for (size_t i = PLAIN_METRIC + 1; i < view->metrics.count; i++)
		view->metrics.items[i].chosen = false;
	if (!metrics->inputs.count)
		return true;

	struct chooser chooser = { metrics, options, view, find_weights(metrics, view) };
	const struct offer *best = find_best(&chooser);

	if (!best)
		best = handle_missing_metric(&chooser, report, error);

	bool ok = best && choose(&chooser, best, report, error);

	for (size_t i = 0; i < view->metrics.count; i++)
		if (view->metrics.items[i].negates)
			view->metrics.items[i].chosen =
				view->metrics.items[view->metrics.items[i].negates].chosen;
	free(chooser.has_weight);
	return ok;
}
