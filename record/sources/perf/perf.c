/* perf.c - the back end for perf, which records each event and leaves the rest to our reader. */
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "common/symbols/binary.h"
#include "common/system/linux.h"
#include "record/sources/backend.h"
#include "record/sources/capture.h"
#include "record/sources/kernel-events.h"
#include "record/system/file.h"
#include "record/system/machine.h"

enum {
	/* How much of the stack each DWARF sample copies. Events may come far faster than ticks. */
	TICK_STACK_BYTES = 16384,
	EVENT_STACK_BYTES = 8192,

	/* At perf's default of 512 KiB a CPU, half of a burst of DWARF samples is lost. */
	BUFFER_KB = 32 << 10,
	/* Allocations come at a gigabyte of stacks a second, and the disk may stall meanwhile. */
	ALLOCATION_BUFFER_KB = 256 << 10,
	ALL_BUFFERS_KB = 512 << 10,
};

/* What the installed perf says of itself. */
static struct {
	bool tracepoints, unwinds;
} perf;

/* The lines are "   zstd: [ on  ]  # HAVE_ZSTD_SUPPORT". */
static bool lacks_feature(struct span report, const char *feature)
{
	return span_contains(report, PATH_OF(" %s: [ OFF", feature));
}

static bool perf_accepts(struct span report, int status, struct error *error)
{
	const char *version = PATH_OF("%.*s", SPAN_ARG(report));

	perf.tracepoints = !lacks_feature(report, "libtraceevent");
	perf.unwinds = !lacks_feature(report, "libunwind") ||
		       !lacks_feature(report, "libdw-dwarf-unwind");
	/* On Ubuntu and older Debian, `perf` is a script that looks for the kernel's own build. */
	if (status != 0)
		return error_set(error,
				 "it does not match this kernel: `apt install linux-perf`, or "
				 "on Ubuntu `apt install linux-tools-$(uname -r)`");
	return !span_starts(report, "perf version ") ||
	       strverscmp(version, "perf version 5.10") >= 0 ||
	       error_set(error, "it is too old: install perf 5.10 or later");
}

static bool may_reach(enum reach reach, struct error *error)
{
	/* An administrator may have given perf capabilities that we lack. */
	char *path = command_find("perf");
	bool privileged = path && getxattr(path, "security.capability", NULL, 0) > 0;

	free(path);
	return privileged || machine_allows(reach, error);
}

static bool perf_can_serve(const struct record_options *options, struct error *error)
{
	if (!may_reach(kernel_events_reach(options), error))
		return false;
	if (options->call_graph == CALL_GRAPH_LBR && !machine_has_counters())
		return error_set(error, "LBR stacks need hardware counters, and this machine has "
					"none: use --call-graph dwarf");
	if (!kernel_events_need_tracefs(options))
		return true;
	if (!perf.tracepoints)
		return error_set(error, "it was built without libtraceevent, so it has no "
					"tracepoints or probes: install your distribution's perf");
	return kernel_events_can_trace(options, error);
}

static unsigned long buffer_kilobytes(const struct mode *mode)
{
	unsigned long cpus = (unsigned long)get_nprocs();
	unsigned long size = mode->allocators ? ALLOCATION_BUFFER_KB : BUFFER_KB;
	unsigned long spare = (unsigned long)(get_phys_pages() / 16 * (getpagesize() / 1024));
	unsigned long most = lesser(spare, ALL_BUFFERS_KB) / cpus;
	struct rlimit locked;

	/* Half of the limit on locked memory is left for watching blocked threads. */
	if (!linux_has_capability(CAP_IPC_LOCK) && getrlimit(RLIMIT_MEMLOCK, &locked) == 0 &&
	    locked.rlim_cur / 2 / 1024 / cpus < most)
		most = locked.rlim_cur / 2 / 1024 / cpus;
	while (size > most && size > (unsigned long)machine_setting("perf_event_mlock_kb"))
		size /= 2;
	return size;
}

static unsigned stack_bytes(const struct record_options *options)
{
	if (options->stack_bytes)
		return options->stack_bytes;
	return options->mode->id == MODE_CPU ? TICK_STACK_BYTES : EVENT_STACK_BYTES;
}

/* -z is not asked for: with it perf may leave its last records unwritten. */
static void plan_stacks(struct plan *plan)
{
	const struct record_options *options = plan->options;
	struct command_line *tracer = &plan->tracer;

	plan->call_graph = kernel_events_call_graph(plan, binary_supported() || perf.unwinds);
	if (plan->call_graph == CALL_GRAPH_DWARF)
		plan->stack_bytes = stack_bytes(options);
	command_add(tracer, "--call-graph");
	if (plan->stack_bytes)
		command_printf(tracer, "dwarf,%u", plan->stack_bytes);
	else
		command_add(tracer, plan->call_graph == CALL_GRAPH_LBR ? "lbr" : "fp");
	/* The modifier :u would not do: it drops the events that occur in the kernel. Recent
	 * kernels refuse a user who may not see kernel stacks unless these are left out. */
	if (options->kernel_only)
		command_add(tracer, "--kernel-callchains");
	else if (options->user_only || !may_reach(REACH_KERNEL, &ERROR_INIT))
		command_add(tracer, "--user-callchains");
	command_add(tracer, "-m");
	command_printf(tracer, "%luK", buffer_kilobytes(options->mode));
}

static void add_event(struct plan *plan, const struct wanted_event *event)
{
	struct command_line *tracer = &plan->tracer;
	const struct mode *mode = plan->options->mode;

	command_add(tracer, "-e");
	if (event->with_switches) {
		command_printf(tracer, "%s/period=1/", event->name);
		command_add(tracer, "--switch-events");
	} else if (mode->off_cpu) {
		command_printf(tracer, "%s/freq=%u/", event->name, event->frequency);
	} else if (mode_uses_uprobes(mode)) {
		command_printf(tracer, "%s%s", event->name,
			       event->without_stack ? "/call-graph=no/" : "");
	} else {
		command_add(tracer, mode->on_cpu && machine_has_counters() ? "cycles" : event->name,
			    event->frequency ? "-F" : "-c");
		command_printf(tracer, "%u", event->frequency ? event->frequency : 1);
	}
	if (event->filter[0])
		command_add(tracer, "--filter", event->filter);
}

/* A burst of events outruns any buffer. So perf empties each on its own CPU, and with priority:
 * the target there waits meanwhile, rather than lose events. */
static void plan_priority(struct plan *plan)
{
	if (plan->has_priority)
		command_add(&plan->tracer, "--affinity=cpu");
	/* With that option, perf frees memory twice and aborts if all its processes exit. */
	plan->needs_companion = plan->has_priority && !plan->options->all;
}

static void perf_plan(struct plan *plan)
{
	struct buffer pids = { 0 };

	kernel_events_plan(plan);
	/* With BPF events on, perf takes most of a second to end. */
	command_add(&plan->tracer, "perf", "record", "-o", "-", "--no-bpf-event", "--delay=-1",
		    "--control", "fd:0,0");
	for (size_t i = 0; i < plan->events.count; i++)
		add_event(plan, &plan->events.items[i]);
	if (plan->reading.perf.off_cpu || plan->reading.perf.leaks)
		command_add(&plan->tracer, "-k", "monotonic");
	plan_stacks(plan);
	plan_priority(plan);
	pids_print(&plan->target->pids, &pids);
	if (plan->target->all)
		command_add(&plan->tracer, "-a");
	else
		command_add(&plan->tracer, "-p", buffer_string(&pids));
	buffer_release(&pids);
}

static bool is_deleted(const struct code_file *file)
{
	return file->deleted;
}

static void perf_advise(const struct plan *plan)
{
	const struct code_file *deleted = target_find(plan->target, is_deleted);
	const struct record_options *options = plan->options;
	struct error reason;

	if (options->event && strstr(options->event, "cycles") && !machine_has_counters())
		message("no hardware counters here, so perf may count nanoseconds of cpu-clock instead");
	if (deleted && !options->kernel_only)
		message("'%s' was deleted or replaced after the target loaded it, so perf cannot "
			"name its frames: restart the target%s",
			deleted->name, plan->or_use(plan, TRACER_BUILTIN));
	for (size_t i = 0; i < options->pids.count && !options->kernel_only; i++)
		if (pid_state(options->pids.items[i]) == 'Z')
			message("the main thread of %d has exited, so perf cannot name the frames of "
				"the others: have record start it%s",
				options->pids.items[i], plan->or_use(plan, TRACER_BUILTIN));
	if (options->user_only || mode_uses_uprobes(options->mode))
		return;
	if (!may_reach(REACH_KERNEL, &reason) || !machine_shows_kernel_names(&reason))
		message("%s", reason.text);
}

static bool perf_read(const struct plan *plan, struct outcome *outcome, struct view *view,
		      struct error *error)
{
	struct read_options reading = plan->reading;

	if (reading.perf.off_cpu || reading.perf.leaks)
		reading.perf.until = outcome->end / NANOSECONDS_PER_MICROSECOND;
	if ((plan->options->keep && !capture_note(outcome->capture, plan, outcome->end, error)) ||
	    !outcome_load(outcome, &reading, view, error))
		return false;
	kernel_events_explain_loss(plan, "perf ", buffer_span(&outcome->loss));
	return true;
}

static const struct remedy remedies[] = {
	{ "event syntax error", "it knows no such event: `perf list` shows those that it does" },
	{ "branch stack", "this CPU has no LBR stacks: use --call-graph dwarf" },
	{ "is not supported", "this machine has no such hardware counter, as is usual in a VM: "
			      "use -e cpu-clock, or see `perf list`" },
	{ "error mapping pages",
	  "it may not lock enough memory: raise `ulimit -l`, or run as root" },
	{ "perf_event_paranoid", "it may not watch that process or event: run as root, or as the "
				 "process's owner with a lower kernel.perf_event_paranoid" },
	{ "Too many ", "it needs a descriptor for each thread and CPU: raise `ulimit -n`" },
	{ "No space left", "the capture's disk is full: point TMPDIR or --keep at another" },
	{ 0 },
};

const struct backend perf_backend = {
	.name = "perf",
	.tracer = TRACER_PERF,
	.steering = "perf is sent \"enable\" on stdin to begin, and \"disable\" and SIGINT to end.",
	.remedies = remedies,
	.package = "linux-perf",
	.version_command = { "perf", "version", "--build-options" },
	.accepts = perf_accepts,
	.can_serve = perf_can_serve,
	.plan = perf_plan,
	.advise = perf_advise,
	.read = perf_read,
};
