/* periods.h - --every: cuts the recording by the wall clock, and files each period. */
#ifndef RECORD_CUTTERS_PERIODS_H
#define RECORD_CUTTERS_PERIODS_H

#include "record/sources/plan.h"

#define PERIODS_WANT (WANTS_PLACES | WANTS_SAMPLES)

/* Gives the plan its cutter. Returns NULL after a failure. */
struct periods *periods_open(struct plan *plan, struct error *error);

/* Fails if some period could not be filed. */
bool periods_close(struct periods *periods, struct error *error);

#endif
