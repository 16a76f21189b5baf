#include "common/model/view/samples.h"

static int by_time(const void *left, const void *right, void *context)
{
	const struct profile *profile = context;
	const struct sample *a = left, *b = right;

	if (a->time != b->time)
		return ORDER(a->time, b->time);

	int order = labels_compare(profile_labels(profile, a->labels),
				   profile_labels(profile, b->labels));

	for (size_t i = 0; !order && i < a->stack->depth && i < b->stack->depth; i++)
		order = locations_compare(&profile->locations, a->stack->frames[i],
					  b->stack->frames[i]);
	order = order ? order : ORDER(a->stack->depth, b->stack->depth);
	return order ? order : ORDER(a->weight, b->weight);
}

void samples_sort(struct view *view)
{
	if (view->samples.count)
		qsort_r(view->samples.items, view->samples.count, sizeof(struct sample), by_time,
			view->profile);
}

struct sample_lists samples_list_by_stack(const struct view *view)
{
	struct sample_lists lists = { alloc_resize(NULL, view->count, sizeof(size_t)),
				      alloc_resize(NULL, view->samples.count, sizeof(size_t)) };

	view_number_stacks(view);
	for (size_t i = 0; i < view->count; i++)
		lists.first[i] = NO_SAMPLE;
	for (size_t i = view->samples.count; i-- > 0;) {
		size_t *first = &lists.first[view->samples.items[i].stack->number];

		lists.next[i] = *first;
		*first = i;
	}
	return lists;
}

void sample_lists_release(struct sample_lists *lists)
{
	free(lists->first);
	free(lists->next);
}

struct threads threads_list(const struct view *view)
{
	size_t sets = view->profile->labels.sets.count;
	struct threads threads = { .of_labels = alloc_resize(NULL, sets, sizeof(uint32_t)) };
	struct buffer name = { 0 };

	for (uint32_t id = 0; id < sets; id++) {
		name.len = 0;
		labels_add_thread(&name, profile_labels(view->profile, id));
		threads.of_labels[id] = intern_add(&threads.names, buffer_span(&name));
	}
	buffer_release(&name);
	return threads;
}

void threads_release(struct threads *threads)
{
	intern_release(&threads->names);
	free(threads->of_labels);
}
