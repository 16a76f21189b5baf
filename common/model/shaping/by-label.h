/* by-label.h - keeps or groups a view's samples by their labels. The view must hold those. */
#ifndef COMMON_MODEL_SHAPING_BY_LABEL_H
#define COMMON_MODEL_SHAPING_BY_LABEL_H

#include "common/cli/pattern.h"
#include "common/model/report.h"
#include "common/model/view/view.h"

/* Fails for a key that no sample has, and lists those that there are. */
bool by_label_check(const struct view *view, struct span key, struct error *error);

/* Keeps the samples that have a value of the key that matches. */
bool by_label_keep(struct view *view, struct span key, struct pattern *pattern,
		   struct error *error);

/* Gives each stack a frame for its value of the key, or else `[no KEY]`, after its first `outer`.
 */
void by_label_group(struct view *view, struct span key, size_t outer);

/* --by-thread and --state. These leave input without the label as it is, and remark on that.
 * The states have commas between them. */
void by_label_group_threads(struct view *view, struct report *report);
void by_label_keep_states(struct view *view, const char *states, struct report *report);

#endif
