#include "record/session/advice.h"

#include <stdio.h>

#include "record/session/backends.h"
#include "record/system/file.h"
#include "record/system/machine.h"

/* A JIT's code has no unwind tables, and Go keeps its frame pointers and calls no C library. */
static bool has_own_stacks(const struct target *target)
{
	return target_has_jit(target) || target_find(target, code_file_is_go);
}

/* The options that would bring stacks by DWARF, or NULL where those would not help. */
static const char *way_to_dwarf(const struct plan *plan)
{
	if (has_own_stacks(plan->target))
		return NULL;
	if (backend_could_serve(plan, plan->backend, CALL_GRAPH_DWARF))
		return "--call-graph dwarf";
	if (backend_could_serve(plan, &builtin_backend, CALL_GRAPH_DWARF))
		return "--backend builtin --call-graph dwarf";
	return backend_could_serve(plan, &perf_backend, CALL_GRAPH_DWARF) ?
		       "--backend perf --call-graph dwarf" :
		       NULL;
}

static const char *cure_for_frame_pointers(const struct plan *plan)
{
	if (target_find(plan->target, code_file_is_jvm))
		return "run java with -XX:+PreserveFramePointer";
	if (has_own_stacks(plan->target))
		return NULL;

	static char cure[128];
	const char *options = way_to_dwarf(plan);

	snprintf(cure, sizeof(cure), "%sbuild with -fno-omit-frame-pointer",
		 options ? PATH_OF("use %s, or ", options) : "");
	return cure;
}

/* Such as sh, nice and timeout, whose own stacks are not the ones that matter. */
static bool is_wrapper(const struct code_file *file)
{
	return span_starts(span_of(file->path), "/usr/bin/") &&
	       (code_file_mentions(file, "execve") || code_file_mentions(file, "execvp"));
}

/* An executable that is seen beforehand to lack the frame pointers that the plan needs, or NULL. */
static const struct code_file *find_frameless(const struct plan *plan)
{
	const struct target *target = plan->target;

	if (plan->call_graph != CALL_GRAPH_FP || plan->options->kernel_only || target->stand_in ||
	    has_own_stacks(target))
		return NULL;
	for (size_t i = 0; i < target->program_count; i++) {
		const struct program *program = &target->programs[i];

		if (program->count && code_file_lacks_frame_pointers(program->files[0]) &&
		    !(target->is_command && is_wrapper(program->files[0])))
			return program->files[0];
	}
	return NULL;
}

static void advise_on_frame_pointers(const struct plan *plan)
{
	const struct code_file *frameless = find_frameless(plan);

	if (frameless)
		message("'%s' has no frame pointers, so its stacks will be cut short: %s",
			frameless->path, cure_for_frame_pointers(plan));
	else if (plan->events.count && plan->call_graph != CALL_GRAPH_DWARF &&
		 mode_uses_uprobes(plan->options->mode) && way_to_dwarf(plan))
		message("a probed function's caller may be missing: use --call-graph dwarf");
}

static void add_cause_of_cuts(struct buffer *out, const struct plan *plan, bool too_deep)
{
	if (!plan->stack_bytes)
		buffer_printf(
			out,
			"the kernel follows at most %ld frame pointers; %sraise kernel.perf_event_max_stack with sysctl",
			machine_setting("perf_event_max_stack"),
			way_to_dwarf(plan) ? "use --call-graph dwarf, or " : "");
	else if (plan->backend != &builtin_backend)
		buffer_printf(
			out,
			"perf reads only %u bytes and 127 frames of each; --backend builtin reads more",
			plan->stack_bytes);
	else if (!too_deep)
		buffer_add_string(
			out,
			"they pass through code with neither unwinding tables nor frame pointers; build it with -fasynchronous-unwind-tables");
	else if (plan->stack_bytes < MAX_STACK_BYTES)
		buffer_printf(
			out,
			"they are deeper than the %u bytes that are copied; use --call-graph dwarf,%d for more",
			plan->stack_bytes, MAX_STACK_BYTES);
	else
		buffer_add_string(
			out,
			"the kernel copies at most 64 KB of a stack, and stops at a page that was never touched; "
			"build with -fno-omit-frame-pointer, and use --call-graph fp");
}

void advice_on_cut_stacks(const struct plan *plan, double truncated, double rootless)
{
	struct buffer cause = { 0 };

	if (!plan->stack_bytes && truncated <= rootless)
		return; /* Those are stray frames. */
	add_cause_of_cuts(&cause, plan, truncated > rootless);
	message("%.0f%% of the stacks are cut short of their roots: %s",
		100 * (truncated + rootless), buffer_string(&cause));
	buffer_release(&cause);
}

void advice_on_stray_frames(const struct plan *plan, double share)
{
	const char *cure = cure_for_frame_pointers(plan);

	if (cure && plan->call_graph == CALL_GRAPH_FP && !find_frameless(plan))
		message("%.0f%% of the frames lead nowhere, as in code without frame pointers: %s",
			100 * share, cure);
}

static void advise_on_allocator(const struct plan *plan)
{
	for (size_t i = 0; i < plan->points->count; i++) {
		const struct probe_point *point = &plan->points->items[i];

		if (!point->allocator || strcmp(point->allocator->name, "malloc") != 0 ||
		    code_file_is_glibc(point->file))
			continue;
		message("probing the allocator in '%s': an operator new of its own is not counted%s",
			point->file->path,
			plan->backend->tracer != TRACER_BPFTRACE && !plan->reading.perf.leaks ?
				", and where one of its functions calls another, only bpftrace "
				"counts just once" :
				"");
	}
}

static void advise_on_waits(const struct plan *plan)
{
	if (target_find(plan->target, code_file_is_go))
		message("goroutines wait unseen: Go parks them without a context switch, so this shows only its threads' waits\n"
			"for theirs, draw Go's block profile with `flamegraph block.pprof`: get it from "
			"`go test -blockprofile block.pprof`, or call runtime.SetBlockProfileRate(1) and at the end "
			"pprof.Lookup(\"block\").WriteTo(file, 0)");
	else if (plan->call_graph == CALL_GRAPH_FP && !plan->options->kernel_only &&
		 way_to_dwarf(plan))
		message("with frame pointers, a C library that lacks them hides the function that "
			"blocked: use %s",
			way_to_dwarf(plan));
}

static void tell_of_environment(const struct command_line *environment)
{
	struct buffer settings = { 0 };

	if (!environment->count)
		return;
	command_show(environment->argv, &settings);
	message("set %s for the command; --native leaves it alone", buffer_string(&settings));
	buffer_release(&settings);
}

void advice_before(const struct plan *plan)
{
	const struct mode *mode = plan->options->mode;

	tell_of_environment(&plan->target->environment);
	if (mode->overhead && !plan->backend->profiler)
		message("overhead: %s", mode->overhead);
	if (plan->options->slower_than && plan->backend->tracer != TRACER_BUILTIN)
		message("%s shows only who made the slow calls, and not what they did%s",
			plan->backend->name, plan->or_use(plan, TRACER_BUILTIN));
	if (mode->off_cpu)
		advise_on_waits(plan);
	advise_on_frame_pointers(plan);
	advise_on_allocator(plan);
	if (plan->backend->advise)
		plan->backend->advise(plan);
}
