/* live.h - --live: shows the recording in the terminal while it is being made, on a thread of its
 * own. When the user quits, the recording ends. */
#ifndef RECORD_CUTTERS_LIVE_H
#define RECORD_CUTTERS_LIVE_H

#include "record/sources/plan.h"

/* Takes the screen, and gives the plan its cutter. Returns NULL after a failure. */
struct live *live_open(struct plan *plan, struct error *error);

/* Gives the screen back. Accepts NULL. */
void live_close(struct live *live);

#endif
