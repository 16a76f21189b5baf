/* stap.c - the back end for SystemTap, which compiles its script into a kernel module. */
#include <inttypes.h>
#include <signal.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/base/embed.h"
#include "record/sources/backend.h"
#include "record/sources/script.h"
#include "record/system/file.h"
#include "record/system/machine.h"

EMBED(stp_base, "record/sources/stap/scripts/base.stp");
EMBED(stp_oncpu, "record/sources/stap/scripts/oncpu.stp");
EMBED(stp_offcpu, "record/sources/stap/scripts/offcpu.stp");
EMBED(stp_allocator, "record/sources/stap/scripts/allocator.stp");

enum { STRING_BYTES = 4096, ROOM_FOR_MARK = 32 };

static bool exists(const char *path)
{
	return access(path, F_OK) == 0;
}

static bool has_debug_info(const char *release)
{
	return exists(PATH_OF("/usr/lib/debug/boot/vmlinux-%s", release)) ||
	       exists(PATH_OF("/usr/lib/debug/lib/modules/%s/vmlinux", release)) ||
	       exists(PATH_OF("/lib/modules/%s/build/vmlinux", release)) ||
	       exists(PATH_OF("/boot/vmlinux-%s", release)) || getenv("DEBUGINFOD_URLS");
}

static bool has_kernel_files(void)
{
	struct utsname system;

	uname(&system);
	/* That variable points SystemTap at a build tree of the user's choice. */
	return getenv("SYSTEMTAP_RELEASE") ||
	       (exists(PATH_OF("/lib/modules/%s/build", system.release)) &&
		has_debug_info(system.release));
}

static bool stap_can_serve(const struct record_options *options, struct error *error)
{
	if (options->call_graph == CALL_GRAPH_FP || options->call_graph == CALL_GRAPH_LBR)
		return error_set(error, "it unwinds by DWARF only: leave out --call-graph");
	if (options->inlines)
		return error_set(error, "it names frames by itself: leave out --inline");
	if (!has_kernel_files())
		return error_set(error,
				 "it needs this kernel's headers and debug info: `stap-prep` "
				 "names the packages");
	return !machine_in_pid_namespace() ||
	       error_set(error, "in this pid namespace it would see other pids than ours: record "
				"from the host");
}

/* Return probes would need System.map, which Debian leaves out. Arguments count from 1 here. */
static void add_allocator(struct script *script, const struct probe_point *point)
{
	const struct allocator *allocator = point->allocator;
	struct buffer *entry = script_reset(script, "entries");
	struct buffer *weight = script_reset(script, "weight");
	struct guard guard = probe_guard(point);

	buffer_add_string(entry, "process(\"");
	plan_add_path(entry, point->file);
	buffer_printf(entry, "\").function(\"%s\").call", allocator->name);
	script_reset(script, "also");
	if (guard.argument != NO_ARGUMENT)
		script_set(script, "also", " && ulong_arg(%d) > %u", guard.argument + 1,
			   guard.floor);
	buffer_printf(weight, "ulong_arg(%d)", allocator->size + 1);
	if (allocator->count != NO_ARGUMENT)
		buffer_printf(weight, " * ulong_arg(%d)", allocator->count + 1);
	script_add(script, stp_allocator());
}

static void write_script(struct plan *plan)
{
	const struct mode *mode = plan->options->mode;
	struct script script = { .text = &plan->script };

	script_set(&script, "signal", "%d", SIGURG);
	script_set(&script, "frequency", "%u", plan->options->frequency);
	script_set(&script, "longest", "%d", STRING_BYTES - ROOM_FOR_MARK);
	/* Only where it is read: SystemTap prints a global that is merely written. */
	if (mode->off_cpu)
		script_set(&script, "also", "\t\tended = ktime_get_ns() / 1000\n");
	script_add(&script, stp_base());
	if (mode->on_cpu)
		script_add(&script, stp_oncpu());
	if (mode->off_cpu)
		script_add(&script, stp_offcpu());
	for (size_t i = 0; i < plan->points->count; i++)
		if (plan->points->items[i].role == PROBE_ALLOCATOR)
			add_allocator(&script, &plan->points->items[i]);
	script_release(&script);
}

static void add_settings(struct plan *plan)
{
	struct command_line *tracer = &plan->tracer;
	struct buffer targets = { 0 };

	command_printf(tracer, "-Grecorder=%d", getpid());
	pids_print(&plan->target->pids, &targets);
	if (targets.len)
		command_printf(tracer, "-Gtargets=%s", buffer_string(&targets));
	if (plan->options->user_only)
		command_add(tracer, "-Gkernel_stacks=0");
	if (plan->options->kernel_only)
		command_add(tracer, "-Guser_stacks=0");
	buffer_release(&targets);
}

static void stap_plan(struct plan *plan)
{
	const struct code_files *files = &plan->target->files;
	struct command_line *tracer = &plan->tracer;

	plan->call_graph = CALL_GRAPH_DWARF;
	/* At the defaults, stacks end after 20 frames, and printing after a few hundred stacks. */
	command_add(tracer, "stap", "-DMAXBACKTRACE=100", "-DMAXMAPENTRIES=8192",
		    "-DMAXACTION=1000000", "-DMAXSKIPPED=1000000", "-DSTP_NO_OVERLOAD");
	command_printf(tracer, "-DMAXSTRINGLEN=%d", STRING_BYTES);
	command_add(tracer, "-d", "kernel");
	for (size_t i = 0; i < files->count; i++)
		command_add(tracer, "-d", files->items[i]->path);
	add_settings(plan);
	command_add(tracer, "-");
	plan->reading.format = &stap_format;
	write_script(plan);
}

static void stap_advise(const struct plan *plan)
{
	message("SystemTap may compile for minutes, and names user frames only in the files that "
		"the target starts with: perf also follows exec and dlopen");
}

/* The script's own module is on top of each stack taken in a tracepoint, and the kernel's
 * unwinder gives its outermost frame twice. */
static bool is_artifact(struct span line, struct span previous)
{
	return span_starts(line, " 0x") &&
	       (span_contains(line, " [stap_") || span_equal(line, previous));
}

static void report_loss(const struct plan *plan, struct outcome *outcome, uint64_t lost)
{
	struct span log = buffer_span(&outcome->log);

	if (lost)
		buffer_printf(&outcome->loss, "%" PRIu64 " %s", lost, plan_unit(plan));
	else if (span_contains(log, "transport failures"))
		buffer_add_string(&outcome->loss, "part of its output");
	else if (span_contains(log, "skipped probes") || span_contains(log, "too many threads"))
		buffer_add_string(&outcome->loss, "some events");
	if (outcome->loss.len)
		message("SystemTap lost %s: record for a shorter time, or fewer processes",
			buffer_string(&outcome->loss));
}

static bool stap_read(const struct plan *plan, struct outcome *outcome, struct view *view,
		      struct error *error)
{
	struct span rest = buffer_span(&outcome->printed), previous = SPAN("");
	struct buffer capture = { 0 };
	uint64_t lost = 0;
	bool complete = false, ok;

	while (rest.len && !complete) {
		struct span line = span_split(&rest, '\n'), number = line;

		complete = span_strip_prefix(&number, "lost ") && span_to_decimal(number, &lost);
		if (!complete && line.len && !is_artifact(line, previous))
			buffer_printf(&capture, "%.*s\n", SPAN_ARG(line));
		previous = line;
	}
	if (!complete && !outcome->mishap.text[0])
		error_set(&outcome->mishap,
			  "SystemTap's output stops short, so stacks are missing");
	ok = outcome_save(outcome, buffer_span(&capture), error) &&
	     outcome_load(outcome, &plan->reading, view, error);
	report_loss(plan, outcome, lost);
	buffer_release(&capture);
	return ok;
}

static const struct remedy remedies[] = {
	{ "debuginfo", "it lacks debug info for the kernel or the C library: `stap-prep` names the "
		       "kernel's packages, and Debian has libc6-dbg" },
	{ "Pass 4: compilation failed", "it is older than this kernel: install a newer SystemTap" },
	{ "stapusr", "it needs root, or the groups stapdev and stapusr" },
	{ "Couldn't insert module", "the kernel refuses its module: turn off Secure Boot, or use "
				    "another back end" },
	{ 0 },
};

const struct backend stap_backend = {
	.name = "stap",
	.tracer = TRACER_STAP,
	.steering = "Before folding, record drops the module's own frames from the capture.",
	.remedies = remedies,
	.package = "systemtap",
	.version_command = { "stap", "--version" },
	.can_serve = stap_can_serve,
	.plan = stap_plan,
	.advise = stap_advise,
	.read = stap_read,
};
