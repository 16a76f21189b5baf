/* capture.h - the file that holds what a tracer recorded. */
#ifndef RECORD_SOURCES_CAPTURE_H
#define RECORD_SOURCES_CAPTURE_H

#include "record/sources/plan.h"

/* Makes the file of --keep, in place of any by that name. Only its owner may read it, as it holds
 * copies of the target's stacks. Returns -1 after a failure. */
int capture_create(const char *path, struct error *error);

/* The start of a perf.data, with notes from which a reader gives it the plan's weights. Its length
 * does not depend on `end`, the time at which the recording ended, which may be 0. */
void capture_add_start(struct buffer *out, const struct plan *plan, uint64_t end);

/* Writes that at the start of a file for perf. With an `end` of 0, perf's output is to follow. */
bool capture_note(int capture, const struct plan *plan, uint64_t end, struct error *error);

#endif
