/* probes.h - the probes in user code that a mode needs of perf, and how to read them. */
#ifndef RECORD_SOURCES_PERF_PROBES_H
#define RECORD_SOURCES_PERF_PROBES_H

#include "record/sources/plan.h"

void perf_probes_plan(struct plan *plan);

#endif
