#include "record/runtimes/cures.h"

#include <stdio.h>

#include "record/runtimes/jfr.h"
#include "record/runtimes/py-spy.h"

#define PYTHON_WORTH_A_WORD 0.2 /* Of the weight. A build runs a little Python too. */

/* The share of the weight whose stacks have a frame that starts so. */
static double share_under(const struct profile *profile, const char *start)
{
	weight_t sum = 0;

	for (size_t i = 0; i < profile->count; i++) {
		const struct stack *stack = profile->stacks[i];
		size_t at = 0;

		while (at < stack->depth &&
		       !span_starts(profile_text(profile, stack->frames[at]), start))
			at++;
		sum += at < stack->depth ? stack->weight : 0;
	}
	return sum ? weight_to_double(sum) / weight_to_double(profile->total) : 0;
}

/* What kept runtime_prepare() from serving, as its cure; NULL if nothing here did. */
static const char *obstacle(const struct plan *plan, const char *runtime)
{
	static char words[64];
	const struct record_options *options = plan->options;

	if (options->all)
		return "record it alone, with -p PID";
	if (options->native || options->backend)
		return options->native ? "leave out --native" : "leave out --backend";
	if (plan->target->runtime)
		return NULL;
	if (!options->command && strcmp(runtime, "python") != 0)
		return "give -p the runtime's own process";
	snprintf(words, sizeof(words), "add --runtime %s", runtime);
	return words;
}

/* A wrapper hides the runtime from record, but its own frames give it away. */
static bool shows_java(const struct plan *plan, const struct profile *profile)
{
	return target_find(plan->target, code_file_is_jvm) ||
	       share_under(profile, "CompileBroker::") > 0 ||
	       share_under(profile, "[libjvm.so]") > 0;
}

static void advise_on_jit(const struct plan *plan, const struct profile *profile, double in_jit)
{
	const struct record_options *options = plan->options;
	const char *easy = NULL, *by_hand = "have the runtime write /tmp/perf-PID.map";

	if (shows_java(plan, profile)) {
		easy = jfr_has_mode(options->mode) ? obstacle(plan, "java") : NULL;
		by_hand =
			options->command ?
				"run java with -XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit" :
				"run `jcmd PID Compiler.perfmap` before the recording ends";
	} else if (target_find(plan->target, code_file_is_v8) || share_under(profile, "v8::") > 0) {
		easy = options->command ? obstacle(plan, "node") : "have record start it";
		by_hand = "run node with --perf-basic-prof";
	} else if (target_find(plan->target, code_file_is_dotnet) ||
		   share_under(profile, "[libcoreclr.so]") > 0) {
		by_hand = "run it with DOTNET_PerfMapEnabled=1 in its environment";
	}
	message("%.0f%% of the frames are JIT code without a perf map: %s%s%s", 100 * in_jit,
		easy ? easy : "", easy ? ", or " : "", by_hand);
}

static void advise_on_python(const struct plan *plan)
{
	const char *cure = "have record start it, with Python 3.12 or later";
	struct error reason;

	if (plan->options->mode->id == MODE_CPU)
		cure = py_spy_can_record(plan->target, &reason) ? "leave out --call-graph" :
								  reason.text;
	if (plan->options->mode->id == MODE_CPU && cure != reason.text && obstacle(plan, "python"))
		cure = obstacle(plan, "python");
	message("this shows Python's interpreter; to see the functions that it ran, %s", cure);
}

void cures_advise(const struct plan *plan, const struct profile *profile, double in_jit)
{
	if (plan->backend->steward || plan->target->cure_was_given)
		return;
	if (in_jit > 0)
		advise_on_jit(plan, profile, in_jit);
	else if (!plan->options->native && share_under(profile, "py::") == 0 &&
		 share_under(profile, "_PyEval_EvalFrame") >= PYTHON_WORTH_A_WORD)
		advise_on_python(plan);
}
