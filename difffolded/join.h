/* join.h - what a plain diff needs once its sides are summed and sorted. */
#ifndef DIFFFOLDED_JOIN_H
#define DIFFFOLDED_JOIN_H

#include "common/model/report.h"
#include "common/model/view/view.h"

/* Remarks if the sides have too few stacks in common for a graph of their difference. */
void join_check(const struct view *view, bool tidied, struct report *report);

/* Multiplies each weight before by to / from. Counts of no unit are cut to whole numbers, as Perl's
 * are; others keep as many decimals as they need. */
void join_scale(struct view *view, weight_t to, weight_t from, bool has_unit,
		struct report *report);

#endif
