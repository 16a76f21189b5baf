#include "record/session/backends.h"

#include <stdio.h>

const struct backend *const backends[BACKEND_COUNT] = { &builtin_backend, &perf_backend,
							&bpftrace_backend, &stap_backend };

const struct backend *backend_choose(const struct record_options *options, struct error *error)
{
	const struct backend *chosen = NULL;
	struct buffer version = { 0 };
	struct error reason;

	error_set(error, "cannot record --mode %s here", options->mode->name);
	for (size_t i = 0; i < BACKEND_COUNT && !chosen; i++) {
		const struct backend *backend = backends[i];

		if (!(options->mode->tracers & backend->tracer) ||
		    (options->backend && options->backend != backend) ||
		    (request_needs_builtin(options) && backend != &builtin_backend))
			continue;
		if (backend_is_installed(backend, &version, &reason) &&
		    backend->can_serve(options, &reason))
			chosen = backend;
		else
			error_set(error, "%s\n  %s: %s", error->text, backend->name, reason.text);
	}
	buffer_release(&version);
	return chosen;
}

bool backend_could_serve(const struct plan *plan, const struct backend *backend,
			 enum call_graph call_graph)
{
	struct record_options options = *plan->options;

	options.backend = backend;
	options.call_graph = call_graph;
	return backend_choose(&options, &ERROR_INIT) != NULL;
}

static const char *or_use(const struct plan *plan, enum tracer other)
{
	static char advice[64];

	advice[0] = '\0';
	for (size_t i = 0; i < BACKEND_COUNT; i++)
		if (backends[i]->tracer == other &&
		    backend_could_serve(plan, backends[i], plan->options->call_graph))
			snprintf(advice, sizeof(advice), ", or use --backend %s",
				 backends[i]->name);
	return advice;
}

struct plan plan_make(const struct record_options *options, const struct backend *backend,
		      struct target *target, const struct probe_points *points)
{
	struct plan plan = {
		.options = options,
		.backend = backend,
		.target = target,
		.points = points,
		.or_use = or_use,
	};

	backend->plan(&plan);
	if (plan.native_options && builtin_backend.can_serve(plan.native_options, &ERROR_INIT)) {
		struct plan *beside = alloc_zeroed(1, sizeof(*beside));

		*beside = (struct plan){ plan.native_options, &builtin_backend, target, points,
					 .or_use = or_use };
		builtin_backend.plan(beside);
		plan.beside = beside;
	}
	return plan;
}

void plan_renew(struct plan *plan)
{
	plan_release(plan);
	*plan = plan_make(plan->options, plan->backend, plan->target, plan->points);
}
