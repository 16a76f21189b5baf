#include "record/session/advice.h"

#include "record/session/backends.h"

/* A JIT's code has no unwind tables, and Go keeps its frame pointers and calls no C library. */
static bool has_own_stacks(const struct target *target)
{
	return target_has_jit(target) || target_find(target, code_file_is_go);
}

static bool dwarf_would_help(const struct plan *plan)
{
	return !has_own_stacks(plan->target) &&
	       backend_could_serve(plan, &perf_backend, CALL_GRAPH_DWARF);
}

static const char *cure_for_frame_pointers(const struct plan *plan)
{
	if (target_find(plan->target, code_file_is_jvm))
		return "run java with -XX:+PreserveFramePointer";
	if (has_own_stacks(plan->target))
		return NULL;
	return dwarf_would_help(plan) ?
		       "use --backend perf --call-graph dwarf, or build with -fno-omit-frame-pointer" :
		       "build with -fno-omit-frame-pointer";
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
	else if (plan->backend == &perf_backend && plan->call_graph != CALL_GRAPH_DWARF &&
		 mode_uses_uprobes(plan->options->mode) && dwarf_would_help(plan))
		message("a probed function's caller may be missing: use --call-graph dwarf");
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
			plan->backend->tracer != TRACER_BPFTRACE &&
					plan->options->mode->id != MODE_LEAKS ?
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
		 dwarf_would_help(plan))
		message("with frame pointers, a C library that lacks them hides the function that "
			"blocked: use --backend perf --call-graph dwarf");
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
	if (mode->overhead && !plan->backend->steward)
		message("overhead: %s", mode->overhead);
	if (mode->off_cpu)
		advise_on_waits(plan);
	advise_on_frame_pointers(plan);
	advise_on_allocator(plan);
	if (plan->backend->advise)
		plan->backend->advise(plan);
}
