/* dry-run.h - a plan as the commands that a user would run by hand. */
#ifndef RECORD_SESSION_DRY_RUN_H
#define RECORD_SESSION_DRY_RUN_H

#include "record/sources/plan.h"

void dry_run_show(const struct plan *plan, struct buffer *out);

#endif
