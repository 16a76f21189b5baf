/* result.h - from a finished recording to the output, with a word on how good it is. */
#ifndef RECORD_SESSION_RESULT_H
#define RECORD_SESSION_RESULT_H

#include "record/sources/outcome.h"
#include "record/sources/plan.h"

/* Tries each -o FILE without changing it, so that no recording is made in vain. */
bool result_can_be_written(const struct record_options *options, struct error *error);

/* An empty one, which keeps what the outputs need. */
struct profile *result_new_profile(const struct record_options *options);

/* Writes nothing if the recording is empty, which is a failure. */
bool result_write(const struct plan *plan, struct outcome *outcome, struct view *view,
		  struct error *error);

/* What the back end asks to have left out or renamed. */
bool result_apply_rules(const struct plan *plan, struct view *view, struct error *error);

#endif
