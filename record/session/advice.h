/* advice.h - what a recording will lack, and the cure. A cure is offered only where it would work:
 * for this mode, on this target, with what this machine has. */
#ifndef RECORD_SESSION_ADVICE_H
#define RECORD_SESSION_ADVICE_H

#include "record/sources/plan.h"

/* Warns of the overhead, and of what the stacks will lack. */
void advice_before(const struct plan *plan);

/* After recording: `truncated` of the stacks were too deep, and `rootless` could not be unwound. */
void advice_on_cut_stacks(const struct plan *plan, double truncated, double rootless);

/* After recording: this share of the frames lies in no code. */
void advice_on_stray_frames(const struct plan *plan, double share);

#endif
