/* choice.h - chooses one metric for all the inputs, whatever their order, and one unit for it. */
#ifndef FORMATS_CHOICE_H
#define FORMATS_CHOICE_H

#include "common/model/report.h"
#include "common/model/view/view.h"
#include "formats/shared/metrics.h"
#include "formats/shared/options.h"

/* Marks the view's chosen metrics, sets its unit, and remarks on the other metrics. Fails if the
 * inputs have none in common, or their units do not add up. */
bool choice_make(const struct metrics *metrics, struct choice_options options, struct view *view,
		 struct report *report, struct error *error);

#endif
