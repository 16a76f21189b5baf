/* session.h - runs a plan from start to end.
 * However that ends, even by SIGKILL, no tracer, probe or temporary file stays. */
#ifndef RECORD_SESSION_SESSION_H
#define RECORD_SESSION_SESSION_H

#include "record/sources/outcome.h"
#include "record/sources/plan.h"

/* The built-in sampler fills the profile meanwhile; a tracer leaves that to its back end's `read`.
 * Release the outcome after a failure too. */
bool session_run(struct outcome *outcome, const struct plan *plan, struct view *view,
		 struct error *error);

#endif
