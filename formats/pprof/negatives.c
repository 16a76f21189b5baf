#include "formats/pprof/negatives.h"

#include "common/tables/dict.h"

static uint32_t negated_by(const struct load *load, const struct stack *stack)
{
	return load_owns(load, stack) ? view_metric(load->view, stack)->negates : 0;
}

static bool move_to_before(void *load, struct stack *stack)
{
	if (negated_by(load, stack)) {
		stack->metric = negated_by(load, stack);
		stack->before = stack->weight;
		stack->weight = 0;
	}
	return true;
}

void negatives_make_before(struct load *load)
{
	const struct samples *samples = &load->view->samples;

	for (size_t i = 0; i < samples->count; i++)
		samples->items[i].is_before |= negated_by(load, samples->items[i].stack) != 0;
	view_filter(load->view, move_to_before, load);
}

struct subtraction {
	const struct load *load;
	struct dict debts; /* By metric and frames: the weight that is still to be taken. */
	struct buffer key;
};

static weight_t *side_of(const struct load *load, struct stack *stack)
{
	return load->side == SIDE_BEFORE ? &stack->before : &stack->weight;
}

/* Files of different periods have a metric each, but the chosen ones count as one. */
static struct span key_of(struct buffer *key, const struct load *load, uint32_t id,
			  const struct stack *stack)
{
	const struct metric *metric = &load->view->metrics.items[id];
	const uint64_t kind[] = { metric->chosen ? PLAIN_METRIC : id, metric->source, metric->run,
				  metric->unit.size };

	buffer_set(key, DICT_KEY(kind));
	buffer_add(key, (struct span){ (const char *)stack->frames,
				       stack->depth * sizeof(*stack->frames) });
	return buffer_span(key);
}

static bool note_debt(void *context, struct stack *stack)
{
	struct subtraction *subtraction = context;
	uint32_t metric = negated_by(subtraction->load, stack);
	weight_t *weight = side_of(subtraction->load, stack);

	if (!metric)
		return true;
	*(weight_t *)dict_add(&subtraction->debts,
			      key_of(&subtraction->key, subtraction->load, metric, stack),
			      sizeof(weight_t)) += *weight;
	*weight = 0;
	return stack->weight || stack->before;
}

static bool pay_debt(void *context, struct stack *stack)
{
	struct subtraction *subtraction = context;
	weight_t *weight = side_of(subtraction->load, stack);
	weight_t *debt = dict_find(&subtraction->debts, key_of(&subtraction->key, subtraction->load,
							       stack->metric, stack));

	if (!debt || !*debt)
		return true;

	weight_t paid = *debt < *weight ? *debt : *weight;

	*debt -= paid;
	*weight -= paid;
	return stack->weight || stack->before;
}

struct label_debt {
	weight_t weight;
	struct stack *stack; /* The negative one. */
};

/* A negative sample comes off those that have its stack, its side and its labels. What is left of
 * it stays with its stack, unless labels are to be kept apart. Returns how many were dropped so. */
static size_t subtract_samples(const struct load *load)
{
	const struct samples *samples = &load->view->samples;
	struct dict debts = { 0 };
	struct buffer key = { 0 };
	size_t left_out = 0;

	for (int is_paying = false; is_paying <= true; is_paying++) {
		for (size_t i = 0; i < samples->count; i++) {
			struct sample *sample = &samples->items[i];
			uint32_t negated = negated_by(load, sample->stack);

			if (is_paying == !!negated ||
			    sample->is_before != (load->side == SIDE_BEFORE))
				continue;
			key_of(&key, load, negated ? negated : sample->stack->metric,
			       sample->stack);
			buffer_add(&key, DICT_KEY(sample->labels));

			struct label_debt *debt = dict_add(&debts, buffer_span(&key),
							   sizeof(*debt));
			weight_t moved = negated || sample->weight < debt->weight ? sample->weight :
										    debt->weight;

			if (negated)
				*debt = (struct label_debt){ debt->weight + moved, sample->stack };
			else
				debt->weight -= moved;
			sample->weight -= moved;
		}
	}
	for (size_t i = 0; load->wants & WANTS_LABELS_APART && i < debts.count; i++) {
		const struct label_debt *debt = debts.items[i];

		if (debt->weight) {
			*side_of(load, debt->stack) -= debt->weight;
			left_out++;
		}
	}
	dict_release(&debts);
	buffer_release(&key);
	return left_out;
}

/* A stack's samples must not weigh more than it does, so the earliest bear any other loss.
 * Returns whether there was one. */
static bool shrink_samples(struct view *view)
{
	bool shrank = false;
	weight_t(*left)[2] = alloc_zeroed(view->count, sizeof(*left));

	view_number_stacks(view);
	for (size_t i = 0; i < view->count; i++) {
		left[i][false] = view->stacks[i]->weight;
		left[i][true] = view->stacks[i]->before;
	}
	for (size_t i = view->samples.count; i-- > 0;) {
		struct sample *sample = &view->samples.items[i];
		weight_t *room = &left[sample->stack->number][sample->is_before];

		shrank |= sample->weight > *room;
		sample->weight = sample->weight < *room ? sample->weight : *room;
		*room -= sample->weight;
	}
	free(left);
	return shrank;
}

static bool has_weight(void *unused, struct sample *sample)
{
	return sample->weight;
}

void negatives_subtract(struct load *load)
{
	struct subtraction subtraction = { .load = load };
	size_t left_out = subtract_samples(load);

	view_filter(load->view, note_debt, &subtraction);
	view_filter(load->view, pay_debt, &subtraction);
	if (shrink_samples(load->view))
		report_remark(
			load->report,
			"some labels' negative values came off their stacks' other labels; --group-by and --where keep them apart");
	view_sift(load->view, has_weight, NULL);
	for (size_t i = 0; i < subtraction.debts.count; i++)
		left_out += *(const weight_t *)subtraction.debts.items[i] > 0;
	if (left_out)
		report_remark(load->report,
			      "left out %zu %s a negative value, which has no width; to see what "
			      "shrank, give difffolded the two profiles",
			      left_out, left_out == 1 ? "stack with" : "stacks with");
	dict_release(&subtraction.debts);
	buffer_release(&subtraction.key);
}
