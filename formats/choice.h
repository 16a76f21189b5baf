/* choice.h - chooses one metric for all the inputs, whatever their order, and one unit for it. */
#ifndef FORMATS_CHOICE_H
#define FORMATS_CHOICE_H

#include "common/model/report.h"
#include "common/model/view/view.h"
#include "formats/metrics.h"

struct choice_options {
	const char *count_name; /* The unit of the inputs that have none, and of the result. */
	bool compares_shares; /* The two sides of a difference need not be alike. */
};

/* Marks the view's chosen metrics, sets its unit, and remarks on the other metrics. Fails if the
 * inputs have none in common, or their units do not add up. */
bool choice_make(const struct metrics *metrics, struct choice_options options, struct view *view,
		 struct report *report, struct error *error);

/* Then converts the weights to that unit, and drops any other metric that some input lacks. */
void choice_apply(const struct metrics *metrics, struct choice_options options, struct view *view);

#endif
