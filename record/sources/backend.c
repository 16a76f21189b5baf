#include "record/sources/backend.h"

/* bpftrace complains of this even where no limit applies. */
#define HARMLESS "RLIMIT_MEMLOCK"

enum { QUOTED_LINES = 6 };

bool backend_is_installed(const struct backend *backend, struct buffer *version,
			  struct error *error)
{
	if (!backend->package)
		return true;

	int status = command_run(backend->version_command, version);
	struct span answer = buffer_span(version);
	bool ok = status >= 0 ? !backend->accepts || backend->accepts(answer, status, error) :
				error_set(error,
					  "not found on PATH: install it, as with `apt install %s`",
					  backend->package);

	version->len = span_find(answer, '\n');
	return ok;
}

/* Warnings may come first, and by the dozen. */
static struct span from_first_error(struct span log)
{
	for (struct span rest = log, before; rest.len;) {
		struct span line;

		before = rest;
		line = span_split(&rest, '\n');
		if (span_contains(line, "ERROR") && !span_contains(line, HARMLESS))
			return before;
	}
	return log;
}

bool backend_explain(const struct backend *backend, struct span log, struct error *error)
{
	int quoted = 0;

	for (const struct remedy *remedy = backend->remedies; remedy->symptom; remedy++)
		if (span_contains(log, remedy->symptom))
			return error_set(error, "%s failed: %s", backend->name, remedy->advice);
	error_set(error, "%s failed; --dry-run shows how it was run", backend->name);
	log = from_first_error(log);
	while (log.len && quoted < QUOTED_LINES) {
		struct span line = span_trim(span_split(&log, '\n'));

		if (line.len && !span_starts(line, "Events ") && !span_contains(line, HARMLESS)) {
			error_set(error, "%s\n  \"%.*s\"", error->text, SPAN_ARG(line));
			quoted++;
		}
	}
	return false;
}
