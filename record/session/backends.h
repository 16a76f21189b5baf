/* backends.h - the table of the sources of samples, and the choice among them.
 * A new one is a folder in record/sources, and a row here. */
#ifndef RECORD_SESSION_BACKENDS_H
#define RECORD_SESSION_BACKENDS_H

#include "record/sources/backend.h"

enum { BACKEND_COUNT = 4 };

extern const struct backend builtin_backend, perf_backend, bpftrace_backend, stap_backend;

/* In order of preference. */
extern const struct backend *const backends[BACKEND_COUNT];

/* The one that was asked for, or else the first that can serve. */
const struct backend *backend_choose(const struct record_options *options, struct error *error);

/* Whether it could serve the plan's command, with that way of finding the callers. */
bool backend_could_serve(const struct plan *plan, const struct backend *backend,
			 enum call_graph call_graph);

/* The arguments must outlive the plan. */
struct plan plan_make(const struct record_options *options, const struct backend *backend,
		      struct target *target, const struct probe_points *points);

/* Makes it again, after the target has changed. */
void plan_renew(struct plan *plan);

#endif
