#include "record/sources/kernel-events.h"

#include <stdio.h>

#include "formats/perf/events.h"
#include "formats/perf/modes/wakers.h"
#include "record/sources/probes.h"

static bool is_event(const struct record_options *options, bool (*test)(struct span name))
{
	return options->event && test(span_of(options->event));
}

bool kernel_events_need_tracefs(const struct record_options *options)
{
	return mode_uses_uprobes(options->mode) || options->mode->id == MODE_KMEM ||
	       options->mode->id == MODE_OFFWAKE || is_event(options, events_is_tracepoint);
}

bool kernel_events_can_trace(const struct record_options *options, struct error *error)
{
	return machine_has_tracefs(error) &&
	       (!mode_uses_uprobes(options->mode) || machine_has_uprobes(error));
}

enum reach kernel_events_reach(const struct record_options *options)
{
	if (options->all || options->cgroup || options->mode->id == MODE_OFFWAKE)
		return REACH_MACHINE;
	if (options->mode->off_cpu || options->kernel_only || kernel_events_need_tracefs(options) ||
	    is_event(options, events_is_of_scheduler))
		return REACH_KERNEL;
	return REACH_USER;
}

/* DWARF sees through code without frame pointers, such as most C libraries. But a JIT's code has
 * no unwind tables, Go always keeps its frame pointers, and a whole machine yields too much. */
enum call_graph kernel_events_call_graph(const struct plan *plan, bool can_unwind)
{
	const struct record_options *options = plan->options;

	if (options->kernel_only)
		return CALL_GRAPH_FP;
	if (options->call_graph != CALL_GRAPH_AUTO)
		return options->call_graph;
	if (!can_unwind)
		return CALL_GRAPH_FP;
	/* Frame pointers miss a probed function's caller, but DWARF misses all JavaScript. */
	if (mode_uses_uprobes(options->mode))
		return plan->target->runtime == RUNTIME_NODE && plan->target->environment.count ?
			       CALL_GRAPH_FP :
			       CALL_GRAPH_DWARF;
	if (options->all || target_has_jit(plan->target) ||
	    target_find(plan->target, code_file_is_go))
		return CALL_GRAPH_FP;
	return CALL_GRAPH_DWARF;
}

static void plan_kmem(struct plan *plan)
{
	/* The wildcards take in the _node forms, which kernels before 6.1 keep apart. */
	plan_add_event(plan, "kmem:kmalloc*");
	plan_add_event(plan, "kmem:kmem_cache_alloc*");
	plan_add_event(plan, "kmem:mm_page_alloc");
	plan->reading.perf.weight = "bytes_alloc,order";
	plan->reading.perf.is_kmem = true;
	plan->ignored = SLAB_PAGES;
}

/* The second kind of wakeup leaves out the stack of whatever the interrupt stopped. sched_switch
 * tells the id by which wakeups know a thread. */
static void plan_wakers(struct plan *plan)
{
	for (int interrupt = false; interrupt <= true; interrupt++) {
		struct wanted_event *event = plan_add_event(plan, "sched:sched_waking");

		event->of_machine = true;
		event->without_user_stack = interrupt;
		snprintf(event->filter, sizeof(event->filter), "%s(common_flags & %d)",
			 interrupt ? "" : "!", IN_HARD_INTERRUPT);
	}
	plan_add_event(plan, "sched:sched_switch")->without_stack = true;
	plan->reading.perf.wakers = true;
}

static void plan_named_event(struct plan *plan)
{
	const struct record_options *options = plan->options;
	struct wanted_event *event = plan_add_event(plan, options->event);

	if (options->frequency_given || !is_event(options, events_is_occurrence))
		event->frequency = options->frequency;
	plan->reading.perf.weight = options->weight;
}

void kernel_events_plan(struct plan *plan)
{
	const struct record_options *options = plan->options;
	const struct mode *mode = options->mode;
	struct perf_options *reading = &plan->reading.perf;

	plan->needs_tracefs = kernel_events_need_tracefs(options);
	plan->reading.format = &perf_format;
	reading->is_by_record = true;
	reading->unit = plan_unit(plan);
	reading->inlines = options->inlines;
	reading->samples = mode->id == MODE_CPU;
	reading->off_cpu = reading->has_switches = mode->off_cpu;
	reading->hot_cold = mode->on_cpu && mode->off_cpu;
	/* In latency these also show when a thread has left its call by longjmp(). */
	if (mode->on_cpu || mode->id == MODE_LATENCY)
		plan_add_event(plan, "cpu-clock")->frequency = options->frequency;
	if (mode->off_cpu || mode->id == MODE_LATENCY)
		plan_add_event(plan, "context-switches")->with_switches = true;
	if (mode->id == MODE_OFFWAKE)
		plan_wakers(plan);
	if (mode_uses_uprobes(mode))
		probes_plan(plan);
	if (mode->id == MODE_FAULTS)
		plan_add_event(plan, "page-faults");
	if (mode->id == MODE_KMEM)
		plan_kmem(plan);
	if (mode->id == MODE_EVENT)
		plan_named_event(plan);
	/* To make the target wait for the recorder would distort a mode that measures time. */
	plan->has_priority = !mode->off_cpu && mode->id != MODE_LATENCY &&
			     !(plan->events.count && plan->events.items[0].frequency);
}

static const char *cure_for_loss(const struct plan *plan)
{
	if (plan->options->frequency_given)
		return "lower -F";
	if (plan->stack_bytes > 16384)
		return "try smaller stacks, as with --call-graph dwarf,8192";
	if (plan->stack_bytes > 1024)
		return "try smaller stacks, as with --call-graph dwarf,1024";
	return plan->options->mode->on_cpu ? "lower -F" : "record fewer processes";
}

void kernel_events_explain_loss(const struct plan *plan, const char *who, struct span loss)
{
	const struct perf_options *reading = &plan->reading.perf;
	const char *effect = "";

	if (reading->leaks)
		effect = reading->peak ? ", and the peak is not exact" :
					 ", and a block whose free was lost shows as a leak";
	if (loss.len)
		message("%slost %.*s, so the profile is incomplete%s: %s%s", who, SPAN_ARG(loss),
			effect, cure_for_loss(plan), plan->or_use(plan, TRACER_BPFTRACE));
}
