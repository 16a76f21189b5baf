/* coverage.h - compares the samples with the CPU time that the kernel charged to the target. */
#ifndef RECORD_SOURCES_BUILTIN_COVERAGE_H
#define RECORD_SOURCES_BUILTIN_COVERAGE_H

#include <sys/resource.h>

#include "record/sources/outcome.h"
#include "record/sources/plan.h"

/* Says so, with the cause, if a tenth is missing, and returns whether it did. `usage` is that of a
 * command that has ended, or zeroed. */
bool coverage_tell(const struct plan *plan, struct coverage coverage, const struct rusage *usage,
		   bool lost_events);

#endif
