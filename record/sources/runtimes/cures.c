#include "record/sources/runtimes/cures.h"

#include <unistd.h>

#include "record/sources/runtimes/py-spy.h"
#include "record/sources/runtimes/runtime.h"
#include "record/system/file.h"

#define INTERPRETER_WORTH_A_WORD 0.2 /* Of the weight. A build runs a little Python too. */
#define JIT_WORTH_A_WORD 0.01 /* A runtime's own frames far outnumber its program's. */

/* The share of the weight whose stacks have a frame that starts so. */
static double share_under(const struct view *view, const char *start)
{
	weight_t sum = 0;

	for (size_t i = 0; i < view->count; i++) {
		const struct stack *stack = view->stacks[i];
		size_t at = 0;

		while (at < stack->depth &&
		       !span_starts(profile_title(view->profile, stack->frames[at]), start))
			at++;
		sum += at < stack->depth ? stack->weight : 0;
	}
	return sum ? weight_to_double(sum) / weight_to_double(view->total) : 0;
}

/* Adds "A", ", and B" and so on. */
static void add_step(struct buffer *cure, const char *step)
{
	buffer_printf(cure, "%s%s", cure->len ? ", and " : "", step);
}

/* Adds every change to the options that runtime_prepare() needs, as one alone would not help.
 * `needs_own_stacks` says that a --call-graph of the user's would be in the way. */
static void add_steps(struct buffer *cure, const struct plan *plan, enum runtime runtime,
		      bool needs_own_stacks)
{
	const struct record_options *options = plan->options;

	if (options->all)
		add_step(cure, "record it alone, with -p PID");
	if (options->native)
		add_step(cure, "leave out --native");
	if (options->backend)
		add_step(cure, "leave out --backend");
	if (needs_own_stacks && options->call_graph != CALL_GRAPH_AUTO)
		add_step(cure, "leave out --call-graph");
	if (plan->target->runtime == runtime || options->all)
		return;
	if (options->command || runtime == RUNTIME_PYTHON)
		add_step(cure, PATH_OF("add --runtime %s", runtime_name(runtime)));
	else
		add_step(cure, "give -p the runtime's own process");
}

/* A wrapper hides the runtime from record, but its own frames give it away. */
static bool shows_java(const struct plan *plan, const struct view *view)
{
	return target_find(plan->target, code_file_is_jvm) ||
	       share_under(view, "CompileBroker::") > 0 || share_under(view, "[libjvm.so") > 0;
}

/* Of the modes that the flight recorder has, the one that asks much the same; NULL if none does. */
static const struct mode *nearest_for_java(const struct mode *mode)
{
	if (mode->off_cpu)
		return &modes[MODE_OFFCPU];
	if (mode->allocators || mode->id == MODE_FAULTS)
		return &modes[MODE_MEMORY];
	return mode->on_cpu ? mode : NULL;
}

static void advise_on_jit(const struct plan *plan, const struct view *view)
{
	const struct record_options *options = plan->options;
	const char *by_hand = "have the runtime write /tmp/perf-PID.map";
	struct buffer easy = { 0 };

	if (shows_java(plan, view)) {
		const struct mode *mode = nearest_for_java(options->mode);

		if (mode && mode != options->mode)
			add_step(&easy, PATH_OF("use --mode %s", mode->name));
		if (mode)
			add_steps(&easy, plan, RUNTIME_JAVA, true);
		by_hand =
			options->command ?
				"run java with -XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit" :
				"run `jcmd PID Compiler.perfmap` before the recording ends";
	} else if (target_find(plan->target, code_file_is_v8) || share_under(view, "v8::") > 0) {
		if (options->command)
			add_steps(&easy, plan, RUNTIME_NODE, options->call_graph != CALL_GRAPH_FP);
		else
			add_step(&easy, "have record start it");
		by_hand = "run node with --perf-basic-prof";
	} else if (plan->target->runtime == RUNTIME_DOTNET ||
		   target_find(plan->target, code_file_is_dotnet) ||
		   share_under(view, "[libcoreclr.so") > 0 || share_under(view, "coreclr_") > 0) {
		if (options->command)
			add_steps(&easy, plan, RUNTIME_DOTNET,
				  options->call_graph != CALL_GRAPH_FP);
		by_hand = "run it with DOTNET_PerfMapEnabled=3 in its environment";
	}
	message("JIT code has no names without a perf map: %s%s%s", buffer_string(&easy),
		easy.len ? ", or " : "", by_hand);
	buffer_release(&easy);
}

static void advise_on_python(const struct plan *plan)
{
	const struct record_options *options = plan->options;
	struct buffer cure = { 0 };
	struct error reason;

	if (options->mode->id == MODE_CPU) {
		if (!py_spy_can_record(plan->target, &reason))
			add_step(&cure, reason.text);
		add_steps(&cure, plan, RUNTIME_PYTHON, true);
	}
	/* What is left is another mode, or a version that py-spy does not know. */
	if (!cure.len) {
		add_step(&cure,
			 options->command ?
				 "use Python 3.12 or later" :
				 "start it with PYTHONPERFSUPPORT=1, in Python 3.12 or later");
		if (options->command)
			add_steps(&cure, plan, RUNTIME_PYTHON, false);
	}
	message("this shows Python's interpreter; to see the functions that it ran, %s",
		buffer_string(&cure));
	buffer_release(&cure);
}

/* For the languages whose functions only another tool can see. */
static bool advise_on_interpreter(const struct view *view)
{
	static const struct {
		const char *language, *frame, *tool;
	} interpreters[] = {
		{ "Ruby", "rb_vm_exec",
		  "draw the FILE of `rbspy record --format speedscope --file FILE --pid PID`" },
		{ "PHP", "execute_ex",
		  "use phpspy, or draw what Excimer's formatCollapsed() gives" },
	};

	for (size_t i = 0; i < COUNT_OF(interpreters); i++) {
		if (share_under(view, interpreters[i].frame) < INTERPRETER_WORTH_A_WORD)
			continue;
		message("this shows %s's interpreter; to see the functions that it ran, %s",
			interpreters[i].language, interpreters[i].tool);
		return true;
	}
	return false;
}

/* Frame pointers may not even lead to a JIT's code, so the profile need not show that it is there.
 * The map of a process behind a wrapper, or in a container, has a name that we do not know. */
static bool surely_lacks_map(const struct plan *plan)
{
	const struct target *target = plan->target;

	if (!target->runtime || target->runtime == RUNTIME_PYTHON || runtime_writes_maps(target) ||
	    plan->options->runtime || plan->options->kernel_only)
		return false;

	pid_t pid = target->pids.items[0];

	return (target->is_command || file_same(PATH_OF("/proc/%d/root/tmp", pid), "/tmp")) &&
	       access(PATH_OF("/tmp/perf-%d.map", pid), F_OK) != 0;
}

bool cures_advise(const struct plan *plan, const struct view *view, double in_jit)
{
	if (plan->backend->profiler || !view->total)
		return false;
	if (plan->target->cure_was_given)
		return true;
	if (!plan->options->native && advise_on_interpreter(view))
		return true;
	if (in_jit >= JIT_WORTH_A_WORD || surely_lacks_map(plan))
		advise_on_jit(plan, view);
	else if (!plan->options->native && share_under(view, "py::") == 0 &&
		 share_under(view, "_PyEval_EvalFrame") >= INTERPRETER_WORTH_A_WORD)
		advise_on_python(plan);
	else
		return false;
	return true;
}
