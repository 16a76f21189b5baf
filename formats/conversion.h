/* conversion.h - brings the weights of the chosen metrics into one unit. */
#ifndef FORMATS_CONVERSION_H
#define FORMATS_CONVERSION_H

#include "common/model/view/view.h"
#include "formats/shared/metrics.h"
#include "formats/shared/options.h"

/* Before choice_make(): makes times of the samples whose interval is known, where counts of them
 * would not compare with another input's, or where the user asks for a time. */
void conversion_time_samples(const struct metrics *metrics, struct choice_options options,
			     struct view *view);

/* The metric's unit, or the user's for one that has none. */
struct unit conversion_source(const struct metric *metric, struct choice_options options);

/* What a unit converts to: the user's, or else the finest, so that whole numbers stay whole. */
struct unit conversion_target(const struct view *view, struct choice_options options,
			      struct unit unit);

/* After choice_make(): converts the weights, and drops any other metric that some input lacks. */
void conversion_apply(const struct metrics *metrics, struct choice_options options,
		      struct view *view);

#endif
