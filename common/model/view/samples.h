/* samples.h - a view's samples by time, by stack and by thread. */
#ifndef COMMON_MODEL_VIEW_SAMPLES_H
#define COMMON_MODEL_VIEW_SAMPLES_H

#include "common/model/view/view.h"

/* Orders them by time. The order does not depend on how threads raced. */
void samples_sort(struct view *view);

#define NO_SAMPLE SIZE_MAX

/* Links the indexes of each stack's samples, in their order. */
struct sample_lists {
	size_t *first; /* By the stack's number, which this sets. */
	size_t *next;
};

struct sample_lists samples_list_by_stack(const struct view *view);
void sample_lists_release(struct sample_lists *lists);

/* The threads that the sets of labels name. */
struct threads {
	struct intern names; /* As they are shown: `nginx 812`. Empty for samples that name none. */
	uint32_t *of_labels;
};

struct threads threads_list(const struct view *view);
void threads_release(struct threads *threads);

#endif
