#include "record/session/check.h"

#include "common/symbols/binary.h"
#include "record/session/backends.h"
#include "record/sources/runtimes/runtime.h"
#include "record/system/machine.h"

static void add_row(struct buffer *out, const char *name, const char *text)
{
	buffer_printf(out, "  %-20s%s\n", name, text);
}

static void add_verdict(struct buffer *out, const char *name, bool ok, const struct error *reason)
{
	buffer_printf(out, "  %-20s%s%s\n", name, ok ? "yes" : "no: ", ok ? "" : reason->text);
}

static void report_machine(struct buffer *out)
{
	struct error reason;

	buffer_add_string(out, "Machine\n");
	add_verdict(out, "user events", machine_allows(REACH_USER, &reason), &reason);
	add_verdict(out, "kernel events", machine_allows(REACH_KERNEL, &reason), &reason);
	add_verdict(out, "all processes", machine_allows(REACH_MACHINE, &reason), &reason);
	add_verdict(out, "kernel names", machine_shows_kernel_names(&reason), &reason);
	add_verdict(out, "tracefs", machine_has_tracefs(&reason), &reason);
	add_verdict(out, "uprobes", machine_has_uprobes(&reason), &reason);
	add_row(out, "hardware counters", machine_has_counters() ? "yes" : "no: cpu-clock serves");
	add_row(out, "elfutils",
		binary_supported() ? "yes" : "no: memory, leaks, peak, calls and latency need it");
}

/* Returns the set of those that are installed. */
static unsigned report_tracers(struct buffer *out)
{
	unsigned installed = 0;

	buffer_add_string(out, "Tracers\n");
	for (size_t i = 0; i < BACKEND_COUNT; i++) {
		struct buffer version = { 0 };
		struct error reason;
		bool ok = backend_is_installed(backends[i], &version, &reason);

		if (backends[i]->package)
			add_row(out, backends[i]->name, ok ? buffer_string(&version) : reason.text);
		installed |= ok ? backends[i]->tracer : 0;
		buffer_release(&version);
	}
	return installed;
}

static void report_runtimes(struct buffer *out)
{
	buffer_add_string(out, "Runtimes\n");
	for (enum runtime runtime = RUNTIME_JAVA; runtime < RUNTIME_COUNT; runtime++) {
		struct buffer how = { 0 };

		runtime_describe(runtime, &how);
		add_row(out, runtime_name(runtime), buffer_string(&how));
		buffer_release(&how);
	}
}

/* Adds the back ends that can serve to `out`, and each new reason why one cannot to `obstacles`. */
static bool report_mode(const struct mode *mode, unsigned installed, struct buffer *out,
			struct buffer *obstacles)
{
	struct record_options options = { .mode = mode };
	struct buffer able = { 0 };
	struct error reason;
	bool any;

	if (mode_uses_uprobes(mode) && !binary_supported())
		installed = 0;
	for (size_t i = 0; i < BACKEND_COUNT; i++) {
		if (!(mode->tracers & installed & backends[i]->tracer))
			continue;
		if (backends[i]->can_serve(&options, &reason))
			buffer_printf(&able, "%s%s", able.len ? " " : "", backends[i]->name);
		else if (!span_contains(buffer_span(obstacles), reason.text))
			add_row(obstacles, backends[i]->name, reason.text);
	}
	any = able.len > 0;
	add_row(out, mode->name, any ? buffer_string(&able) : "none");
	buffer_release(&able);
	return any;
}

bool check_report(struct buffer *out)
{
	struct buffer obstacles = { 0 };
	unsigned installed = report_tracers(out);
	bool any = false;

	report_runtimes(out);
	report_machine(out);
	buffer_add_string(out, "Modes\n");
	for (size_t i = 0; i < MODE_COUNT; i++)
		any |= report_mode(&modes[i], installed, out, &obstacles);
	if (obstacles.len)
		buffer_printf(out, "Obstacles\n%s", buffer_string(&obstacles));
	buffer_release(&obstacles);
	return any;
}
