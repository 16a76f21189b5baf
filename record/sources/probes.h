/* probes.h - the probes in user code that a mode needs, as events, and how to read them. */
#ifndef RECORD_SOURCES_PROBES_H
#define RECORD_SOURCES_PROBES_H

#include "record/sources/plan.h"

void probes_plan(struct plan *plan);

#endif
