/* bpftrace.c - the back end for bpftrace, which sums by stack in the kernel. */
#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "common/base/embed.h"
#include "common/symbols/binary.h"
#include "common/system/linux.h"
#include "record/sources/backend.h"
#include "record/sources/bpftrace/maps.h"
#include "record/sources/call-times.h"
#include "record/sources/kernel-events.h"
#include "record/sources/script.h"
#include "record/system/file.h"
#include "record/system/machine.h"

EMBED(bt_base, "record/sources/bpftrace/scripts/base.bt");
EMBED(bt_oncpu, "record/sources/bpftrace/scripts/oncpu.bt");
EMBED(bt_offcpu, "record/sources/bpftrace/scripts/offcpu.bt");
EMBED(bt_calls, "record/sources/bpftrace/scripts/calls.bt");
EMBED(bt_latency, "record/sources/bpftrace/scripts/latency.bt");
EMBED(bt_wrapper, "record/sources/bpftrace/scripts/wrapper.bt");
EMBED(bt_allocator, "record/sources/bpftrace/scripts/allocator.bt");
EMBED(bt_memory, "record/sources/bpftrace/scripts/memory.bt");
EMBED(bt_leaks, "record/sources/bpftrace/scripts/leaks.bt");
EMBED(bt_release, "record/sources/bpftrace/scripts/release.bt");

/* At bpftrace's default of 4,096, a map drops further keys in silence. */
enum { STACK_KEYS = 1 << 16, ALLOCATION_KEYS = 1 << 18 };

/* A map has to be assigned somewhere before it is read, even if no probe here would do so. */
#define LEAKS_MAPS                       \
	"\t@result[tid] = (uint64)0;\n"  \
	"\t@resized[tid] = (uint64)0;\n" \
	"\t@resized_size[tid] = (uint64)0;\n"

#ifdef __aarch64__
#define RETURN_ADDRESS "reg(\"r30\")"
#else
#define RETURN_ADDRESS "*uptr((uint64 *)reg(\"sp\"))"
#endif

/* The old and the new name for the limit on a map's keys. */
#define OLD_KEYS_VARIABLE "BPFTRACE_MAP_KEYS_MAX"
#define KEYS_VARIABLE "BPFTRACE_MAX_MAP_KEYS"

/* From 0.18 a script can ask for bare addresses, and from 0.19 the environment no longer can. */
static bool has_raw_stacks = true;

static bool bpftrace_accepts(struct span answer, int status, struct error *error)
{
	struct span version = span_from(answer, span_search(answer, "bpftrace v"));

	has_raw_stacks = strverscmp(PATH_OF("%.*s", SPAN_ARG(version)), "bpftrace v0.18") >= 0;
	return status == 0 || error_set(error, "`bpftrace --version` fails: install it again");
}

static bool bpftrace_can_serve(const struct record_options *options, struct error *error)
{
	if (options->call_graph == CALL_GRAPH_DWARF || options->call_graph == CALL_GRAPH_LBR)
		return error_set(error, "it follows frame pointers only: leave out --call-graph");
	if (geteuid() != 0 ||
	    !(linux_has_capability(CAP_SYS_ADMIN) || linux_has_capability(CAP_BPF)))
		return error_set(error, "it needs root: use sudo, or a privileged container");
	if (machine_in_pid_namespace())
		return error_set(error, "in this pid namespace it would see other pids than ours: "
					"record from the host, or share its pids (--pid=host)");
	return machine_allows(REACH_MACHINE, error) && kernel_events_can_trace(options, error);
}

static void add_probe(struct buffer *list, const char *kind, const struct probe_point *point)
{
	buffer_printf(list, "%s%s:\"", list->len ? ",\n" : "", kind);
	plan_add_path(list, point->file);
	buffer_printf(list, "\":0x%" PRIx64, point->function.address);
}

/* Lists the entries of the points with that role, and their returns. False if there are none. */
static bool list_probes(struct script *script, const struct probe_points *points,
			enum probe_role role)
{
	struct buffer *entries = script_reset(script, "entries");
	struct buffer *returns = script_reset(script, "returns");

	for (size_t i = 0; i < points->count; i++) {
		if (points->items[i].role == role) {
			add_probe(entries, "uprobe", &points->items[i]);
			add_probe(returns, "uretprobe", &points->items[i]);
		}
	}
	return entries->len > 0;
}

static void add_allocator(struct script *script, const struct probe_point *point, bool leaks)
{
	const struct allocator *allocator = point->allocator;

	add_probe(script_reset(script, "entries"), "uprobe", point);
	script_reset(script, "also");
	if (leaks && allocator->result != NO_ARGUMENT)
		script_set(script, "also", "\t\t@result[tid] = arg%d;\n", allocator->result);
	if (allocator->count != NO_ARGUMENT)
		script_set(script, "weight", "arg%d * arg%d", allocator->count, allocator->size);
	else
		script_set(script, "weight", "arg%d", allocator->size);
	script_add(script, bt_allocator());
}

static void add_release(struct script *script, const struct probe_point *point)
{
	bool resizes = point->allocator && point->allocator->block != NO_ARGUMENT;

	if (!resizes && point->role != PROBE_FREE)
		return;
	add_probe(script_reset(script, "entries"), "uprobe", point);
	script_set(script, "also", "%s",
		   resizes ? "\t@resized[tid] = arg0;\n\t@resized_size[tid] = $block.5;\n" : "");
	script_add(script, bt_release());
}

/* The order matters: bpftrace takes a map's type from its first use. */
static void add_allocators(struct script *script, const struct probe_points *points, bool leaks)
{
	if (list_probes(script, points, PROBE_WRAPPER))
		script_add(script, bt_wrapper());
	for (size_t i = 0; i < points->count; i++)
		if (points->items[i].role == PROBE_ALLOCATOR)
			add_allocator(script, &points->items[i], leaks);
	list_probes(script, points, PROBE_ALLOCATOR);
	script_add(script, leaks ? bt_leaks() : bt_memory());
	for (size_t i = 0; leaks && i < points->count; i++)
		add_release(script, &points->items[i]);
}

static void add_probes(struct script *script, const struct plan *plan)
{
	const struct record_options *options = plan->options;
	const struct mode *mode = options->mode;

	script_set(script, "weight", "1");
	if (options->weight)
		script_set(script, "weight", "arg%d", options->weight_argument);
	if (mode->id == MODE_HOTCOLD)
		script_set(script, "weight", "%" PRIu64, NANOSECONDS / options->frequency);
	if (mode->on_cpu)
		script_add(script, bt_oncpu());
	if (mode->off_cpu)
		script_add(script, bt_offcpu());
	if (mode->allocators)
		add_allocators(script, plan->points, mode->id == MODE_LEAKS);
	if (mode->function && list_probes(script, plan->points, PROBE_FUNCTION))
		script_add(script, mode->id == MODE_LATENCY ? bt_latency() : bt_calls());
}

static void write_script(struct plan *plan)
{
	const struct target *target = plan->target;
	struct script script = { .text = &plan->script };
	struct buffer *targets = script_reset(&script, "targets");

	for (size_t i = 0; i < target->pids.count; i++)
		buffer_printf(targets, "\t@space[(uint64)%d] = (uint64)1;\n",
			      target->pids.items[i]);
	script_set(&script, "followed", "%s", target->all ? "1" : "@space[pid]");
	script_set(&script, "recorder", "%d", getpid());
	script_set(&script, "signal", "%d", SIGURG);
	script_set(&script, "frequency", "%u", plan->options->frequency);
	script_set(&script, "ustack",
		   has_raw_stacks && binary_supported() ? "ustack(raw)" : "ustack");
	script_set(&script, "threshold", "%" PRIu64, plan->options->slower_than);
	script_set(&script, "caller", RETURN_ADDRESS);
	if (plan->options->mode->id == MODE_LEAKS)
		script_set(&script, "also", LEAKS_MAPS);
	script_add(&script, bt_base());
	add_probes(&script, plan);
	script_release(&script);
}

/* The user may give either name, whichever bpftrace reads. */
static void plan_keys(struct plan *plan)
{
	const char *given = getenv(getenv(KEYS_VARIABLE) ? KEYS_VARIABLE : OLD_KEYS_VARIABLE);
	const char *usual = PATH_OF("%d", plan->options->mode->id == MODE_LEAKS ? ALLOCATION_KEYS :
										  STACK_KEYS);

	command_printf(&plan->tracer, KEYS_VARIABLE "=%s", given ? given : usual);
	command_printf(&plan->tracer, OLD_KEYS_VARIABLE "=%s", given ? given : usual);
}

static void bpftrace_plan(struct plan *plan)
{
	plan->call_graph = CALL_GRAPH_FP;
	plan->needs_tracefs = true;
	command_add(&plan->tracer, "env");
	plan_keys(plan);
	/* It names an address by what the process has mapped at the end, if it is still there. Its
	 * cache is far faster, but takes all processes of one program to have the same layout. */
	if (binary_supported() && !has_raw_stacks)
		command_add(&plan->tracer, "BPFTRACE_NO_USER_SYMBOLS=1");
	else if (!binary_supported() && plan->target->pids.count == 1)
		command_add(&plan->tracer, "BPFTRACE_CACHE_USER_SYMBOLS=1");
	command_add(&plan->tracer, "bpftrace", "--no-warnings", "-q", "-");
	write_script(plan);
}

static void bpftrace_advise(const struct plan *plan)
{
	struct error reason;

	if (!binary_supported())
		message("without elfutils, the frames of processes that have exited get no names");
	if (!plan->options->user_only && !mode_uses_uprobes(plan->options->mode) &&
	    !machine_shows_kernel_names(&reason))
		message("%s", reason.text);
}

/* For --keep: one map that stands by itself, @[comm, stack], with names for addresses. */
static bool save_named(struct outcome *outcome, const struct view *view, struct error *error)
{
	struct buffer text = { 0 };
	char weight[WEIGHT_TEXT_SIZE];
	bool ok;

	for (size_t i = 0; i < view->count; i++) {
		const struct stack *stack = view->stacks[i];

		buffer_printf(&text, "@[%.*s, \n",
			      SPAN_ARG(profile_title(view->profile, stack->frames[0])));
		for (size_t at = stack->depth; --at > 0;) {
			buffer_add_string(&text, "    ");
			buffer_add(&text, profile_title(view->profile, stack->frames[at]));
			buffer_add_byte(&text, '\n');
		}
		buffer_printf(&text, "]: %s\n", weight_format(stack->weight, weight).ptr);
	}
	ok = outcome_save(outcome, buffer_span(&text), error);
	buffer_release(&text);
	return ok;
}

static void tell_durations(const struct plan *plan, struct outcome *outcome)
{
	struct durations durations = { 0 };

	bpftrace_maps_read_durations(buffer_span(&outcome->printed), &durations);
	call_times_tell(&durations, plan->options, outcome);
	durations_release(&durations);
}

static bool bpftrace_read(const struct plan *plan, struct outcome *outcome, struct view *view,
			  struct error *error)
{
	if (!view_take(view, view->profile, error))
		return false;

	struct stack_builder builder = builder_open(view, plan->options, &outcome->spaces);
	struct maps_summary summary = bpftrace_maps_read(buffer_span(&outcome->printed), &builder);
	struct report report = { 0 };

	builder_close(&builder);
	tell_durations(plan, outcome);
	spaces_explain(&outcome->spaces, &report);
	outcome_tell(outcome, &report);
	if (summary.unattributed) {
		buffer_printf(&outcome->loss, "%" PRIu64 " %s", summary.unattributed,
			      plan_unit(plan));
		message("bpftrace's maps were full, and %s are missing: set %s higher",
			buffer_string(&outcome->loss), KEYS_VARIABLE);
	}
	if (summary.collided ||
	    span_contains(buffer_span(&outcome->log), "failed to look up stack id"))
		message("some stacks collided in bpftrace's table, and lack their frames");
	if (outcome->spaces.incomplete)
		message("processes started too fast to follow, so some of their frames lack names");
	return !plan->options->keep || save_named(outcome, view, error);
}

static const struct remedy remedies[] = {
	{ "lockdown", "the kernel is locked down: turn off Secure Boot, or use --backend perf" },
	{ "Operation not permitted", "the kernel refuses BPF: in a container, make it privileged" },
	{ 0 },
};

const struct backend bpftrace_backend = {
	.name = "bpftrace",
	.tracer = TRACER_BPFTRACE,
	.steering = "Before folding, record names the addresses in the capture and joins its maps.",
	.needs_spaces = true,
	.remedies = remedies,
	.package = "bpftrace",
	.version_command = { "bpftrace", "--version" },
	.accepts = bpftrace_accepts,
	.can_serve = bpftrace_can_serve,
	.plan = bpftrace_plan,
	.advise = bpftrace_advise,
	.read = bpftrace_read,
};
