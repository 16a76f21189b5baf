#include "common/model/shaping/by-label.h"

#include <strings.h>

#include "common/model/view/samples.h"

/* One value for each set of labels that a sample has. */
struct column {
	struct intern values;
	uint32_t *value_of; /* By set: the value's id plus one, or 0 if it lacks the key. */
	bool *is_used; /* By set. */
	size_t sets;
};

static struct column column_of(const struct view *view, struct span key)
{
	size_t sets = view->profile->labels.sets.count;
	struct column column = { .value_of = alloc_zeroed(sets, sizeof(uint32_t)),
				 .is_used = alloc_zeroed(sets, sizeof(bool)),
				 .sets = sets };
	struct buffer value = { 0 };

	for (size_t i = 0; i < view->samples.count; i++)
		column.is_used[view->samples.items[i].labels] = true;
	for (uint32_t set = 0; set < sets; set++) {
		value.len = 0;
		if (column.is_used[set] &&
		    labels_add_values(&value, profile_labels(view->profile, set), key))
			column.value_of[set] = 1 + intern_add(&column.values, buffer_span(&value));
	}
	buffer_release(&value);
	return column;
}

static void column_release(struct column *column)
{
	intern_release(&column->values);
	free(column->value_of);
	free(column->is_used);
}

bool by_label_check(const struct view *view, struct span key, struct error *error)
{
	struct column column = column_of(view, key);
	bool ok = column.values.count || !view->count;
	struct intern keys = { 0 };
	struct buffer list = { 0 };

	for (uint32_t id = 0; !ok && id < column.sets; id++) {
		struct label_set set = profile_labels(view->profile, id);

		for (size_t i = 0; column.is_used[id] && i < set.count; i++)
			intern_add(&keys, set.items[i]->key);
	}
	if (!ok)
		error_set(error, "no sample has the label '%.*s'; the input has %s", SPAN_ARG(key),
			  keys.count ? report_list(&list, &keys) : "no labels");
	buffer_release(&list);
	column_release(&column);
	return ok;
}

static bool has_kept_set(void *is_kept, struct sample *sample)
{
	return ((const bool *)is_kept)[sample->labels];
}

static bool has_weight(void *unused, struct stack *stack)
{
	return stack->weight || stack->before;
}

/* Weight that came with no sample, such as that of a folded file, has no labels either. */
static void drop_unsampled(struct view *view)
{
	for (size_t i = 0; i < view->count; i++)
		view->stacks[i]->weight = view->stacks[i]->before = 0;
	for (size_t i = 0; i < view->samples.count; i++)
		*sample_side(&view->samples.items[i]) += view->samples.items[i].weight;
	view_filter(view, has_weight, NULL);
}

/* Each value of a key that has several is tried by itself. */
static bool match_set(struct label_set set, struct span key, struct span all_values,
		      struct pattern *pattern, bool *matched, struct error *error)
{
	bool ok = pattern_match(pattern, all_values, matched, error);
	struct buffer value = { 0 };

	for (size_t i = 0; ok && !*matched && span_has(all_values, ',') && i < set.count; i++) {
		value.len = 0;
		label_add_value(&value, set.items[i]);
		ok = !label_has_key(set.items[i], key) ||
		     pattern_match(pattern, buffer_span(&value), matched, error);
	}
	buffer_release(&value);
	return ok;
}

bool by_label_keep(struct view *view, struct span key, struct pattern *pattern, struct error *error)
{
	struct column column = column_of(view, key);
	bool *is_kept = alloc_zeroed(column.sets, sizeof(*is_kept));
	bool ok = true;

	for (uint32_t set = 0; ok && set < column.sets; set++)
		ok = !column.value_of[set] ||
		     match_set(profile_labels(view->profile, set), key,
			       column.values.texts[column.value_of[set] - 1], pattern,
			       &is_kept[set], error);
	if (ok) {
		view_sift(view, has_kept_set, is_kept);
		drop_unsampled(view);
	}
	free(is_kept);
	column_release(&column);
	return ok;
}

struct grouper {
	struct view *view;
	struct column column;
	size_t outer; /* How many frames of earlier keys stay below the new one. */
	bool of_threads;
	uint32_t no_stack;
	uint32_t *roots; /* By value, as the column numbers them; NO_LOCATION to add none. */
	struct rooted {
		const struct stack *from;
		struct stack *stack;
	} * rooted; /* Likewise: the latest stack that was made. */
	struct sample_lists samples;
	LIST_OF(struct stack *) stacks;
};

static struct stack *rooted_stack(struct grouper *grouper, const struct stack *from, uint32_t value)
{
	struct rooted *rooted = &grouper->rooted[value];

	if (rooted->from != from) {
		bool has_it = value && grouper->of_threads &&
			      view_metric(grouper->view, from)->is_rooted_in_threads;
		bool adds_root = !has_it && grouper->roots[value] != NO_LOCATION;
		bool is_empty = from->depth == 1 && from->frames[0] == grouper->no_stack;
		size_t depth = adds_root && is_empty ? 0 : from->depth;
		struct stack *stack = view_new_stack(grouper->view, depth + adds_root,
						     from->metric);
		size_t outer = lesser(grouper->outer, depth);

		memcpy(stack->frames, from->frames, outer * sizeof(uint32_t));
		if (adds_root)
			stack->frames[outer] = grouper->roots[value];
		memcpy(stack->frames + outer + adds_root, from->frames + outer,
		       (depth - outer) * sizeof(uint32_t));
		LIST_ADD(grouper->stacks, stack);
		*rooted = (struct rooted){ from, stack };
	}
	return rooted->stack;
}

/* Each sample takes its weight to the stack of its value. What is left has none. */
static void divide_stack(struct grouper *grouper, struct stack *stack)
{
	size_t first = grouper->samples.first[stack->number];

	for (size_t i = first; i != NO_SAMPLE; i = grouper->samples.next[i]) {
		struct sample *sample = &grouper->view->samples.items[i];

		*sample_side(sample) -= sample->weight;
		sample->stack = rooted_stack(grouper, stack,
					     grouper->column.value_of[sample->labels]);
		*sample_side(sample) += sample->weight;
	}
	if (stack->weight || stack->before || first == NO_SAMPLE) {
		struct stack *rest = rooted_stack(grouper, stack, 0);

		rest->weight += stack->weight;
		rest->before += stack->before;
	}
}

static void group(struct view *view, struct column column, size_t outer, uint32_t root_of_rest,
		  bool of_threads)
{
	size_t values = column.values.count + 1;
	struct grouper grouper = { view,
				   column,
				   outer,
				   of_threads,
				   .roots = alloc_zeroed(values, sizeof(uint32_t)),
				   .rooted = alloc_zeroed(values, sizeof(struct rooted)) };

	grouper.no_stack = profile_name(view->profile, SPAN(PROFILE_NO_STACK));
	grouper.roots[0] = root_of_rest;
	for (size_t value = 1; value < values; value++)
		grouper.roots[value] = profile_name(view->profile, column.values.texts[value - 1]);
	grouper.samples = samples_list_by_stack(view);
	for (size_t i = 0; i < view->count; i++)
		divide_stack(&grouper, view->stacks[i]);
	for (size_t i = 0; i < view->metrics.count; i++)
		view->metrics.items[i].is_rooted_in_threads |= of_threads;
	free(view->stacks);
	view->stacks = grouper.stacks.items;
	view->count = grouper.stacks.count;
	view->capacity = grouper.stacks.capacity;
	free(grouper.roots);
	free(grouper.rooted);
	sample_lists_release(&grouper.samples);
}

void by_label_group(struct view *view, struct span key, size_t outer)
{
	struct column column = column_of(view, key);
	struct buffer rest = { 0 };

	buffer_printf(&rest, "[no %.*s]", SPAN_ARG(key));
	group(view, column, outer, profile_name(view->profile, buffer_span(&rest)),
	      span_is(key, "thread"));
	buffer_release(&rest);
	column_release(&column);
}

void by_label_group_threads(struct view *view, struct report *report)
{
	struct column column = column_of(view, SPAN("thread"));

	if (column.values.count)
		group(view, column, 0, NO_LOCATION, true);
	else if (view->count)
		report_remark(report, "--by-thread has no effect: the input names no threads");
	column_release(&column);
}

/* `chan` is in `chan receive`, but `waiting` is not in `TIMED_WAITING`. */
static bool has_words(struct span state, struct span words)
{
	for (size_t at = 0, end = words.len; words.len && end <= state.len; at++, end++)
		if ((at == 0 || !is_word(state.ptr[at - 1])) &&
		    (end == state.len || !is_word(state.ptr[end])) &&
		    strncasecmp(state.ptr + at, words.ptr, words.len) == 0)
			return true;
	return false;
}

struct state_filter {
	bool *is_kept; /* By set. */
	bool *tells_states; /* By metric. */
};

static bool is_in_state(void *context, struct sample *sample)
{
	const struct state_filter *filter = context;

	return filter->is_kept[sample->labels] || !filter->tells_states[sample->stack->metric];
}

static bool lacks_states(const struct view *view, const struct state_filter *filter)
{
	for (size_t i = 0; i < view->count; i++)
		if (view_metric(view, view->stacks[i])->chosen &&
		    !filter->tells_states[view->stacks[i]->metric])
			return true;
	return false;
}

void by_label_keep_states(struct view *view, const char *states, struct report *report)
{
	struct column column = column_of(view, SPAN("state"));
	struct state_filter filter = { alloc_zeroed(column.sets, sizeof(bool)),
				       alloc_zeroed(view->metrics.count, sizeof(bool)) };
	struct buffer list = { 0 };
	bool any = false;

	for (uint32_t set = 0; column.values.texts && set < column.sets; set++) {
		for (struct span rest = span_of(states); column.value_of[set] && rest.len;)
			filter.is_kept[set] |=
				has_words(column.values.texts[column.value_of[set] - 1],
					  span_trim(span_split(&rest, ',')));
		any |= filter.is_kept[set];
	}
	for (size_t i = 0; i < view->samples.count; i++)
		filter.tells_states[view->samples.items[i].stack->metric] |=
			column.value_of[view->samples.items[i].labels] > 0;
	if (!column.values.count && view->count)
		report_remark(report, "--state has no effect: the input tells no states");
	else if (lacks_states(view, &filter))
		report_remark(report, "--state keeps all of the input that tells no states");
	if (column.values.count && !any && view->count)
		report_remark(report, "no thread is in the state '%s'; the input has %s", states,
			      report_list(&list, &column.values));
	view_sift(view, is_in_state, &filter);
	buffer_release(&list);
	free(filter.is_kept);
	free(filter.tells_states);
	column_release(&column);
}
