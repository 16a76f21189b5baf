#include "record/backends/backend.h"

enum { QUOTED_LINES = 6 };

const struct backend *const backends[BACKEND_COUNT] = { &perf_backend, &bpftrace_backend,
							&stap_backend };

static bool is_usable(const struct backend *backend, const struct record_options *options,
		      struct error *error)
{
	struct buffer version = { 0 };
	bool usable = backend->is_installed(&version, error) && backend->can_serve(options, error);

	buffer_release(&version);
	return usable;
}

const struct backend *backend_choose(const struct record_options *options, struct error *error)
{
	struct error reason;

	error_set(error, "cannot record --mode %s here", options->mode->name);
	for (size_t i = 0; i < BACKEND_COUNT; i++) {
		const struct backend *backend = backends[i];

		if (!(options->mode->tracers & backend->tracer) ||
		    (options->backend && options->backend != backend))
			continue;
		if (is_usable(backend, options, &reason))
			return backend;
		error_set(error, "%s\n  %s: %s", error->text, backend->name, reason.text);
	}
	return NULL;
}

bool backend_ask(const char *const argv[], const char *package, struct command_result *answer,
		 struct error *error)
{
	return command_run(argv, answer, error) ||
	       error_set(error, "not found on PATH: install it, as with `apt install %s`", package);
}

bool backend_explain(const struct backend *backend, struct span log, struct error *error)
{
	int quoted = 0;

	for (const struct remedy *remedy = backend->remedies; remedy->symptom; remedy++)
		if (span_contains(log, remedy->symptom))
			return error_set(error, "%s failed: %s", backend->name, remedy->advice);
	error_set(error, "%s failed; --dry-run shows how it was run", backend->name);
	while (log.len && quoted < QUOTED_LINES) {
		struct span line = span_trim(span_split(&log, '\n'));

		/* bpftrace complains of RLIMIT_MEMLOCK even where no limit applies. */
		if (line.len && !span_starts(line, "Events ") &&
		    !span_contains(line, "RLIMIT_MEMLOCK")) {
			error_set(error, "%s\n  \"%.*s\"", error->text, SPAN_ARG(line));
			quoted++;
		}
	}
	return false;
}
