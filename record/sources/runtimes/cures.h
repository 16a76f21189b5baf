/* cures.h - what to do about a recording that shows a runtime, and not the program that it ran. */
#ifndef RECORD_SOURCES_RUNTIMES_CURES_H
#define RECORD_SOURCES_RUNTIMES_CURES_H

#include "record/sources/plan.h"

/* Says the one thing that would help, and returns whether there is one. `in_jit` is the share of
 * frames that are a JIT's code without a name. */
bool cures_advise(const struct plan *plan, const struct view *view, double in_jit);

#endif
