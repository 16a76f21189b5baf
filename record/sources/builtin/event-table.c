#include "record/sources/builtin/event-table.h"

#include <glob.h>
#include <unistd.h>

#include "formats/perf/events.h"
#include "record/system/file.h"
#include "record/system/machine.h"

/* Bits of sample_regs_user: all that unwinding may use, and the stack pointer and the program
 * counter, which are all that /proc tells of a thread. */
#ifdef __aarch64__
#define ALL_REGISTERS (((UINT64_C(1) << 33) - 1) & ~((UINT64_C(1) << 19) - 1))
#define SP_AND_PC (UINT64_C(3) << 31)
#else
#define ALL_REGISTERS UINT64_C(0xff01ff)
#define SP_AND_PC UINT64_C(0x180)
#endif

static bool is_clock(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && attr->config <= PERF_COUNT_SW_TASK_CLOCK;
}

/* Sets the type and the config, and heeds the modifiers :u and :k. */
static bool find_generic(struct span name, struct perf_event_attr *attr)
{
	attr->exclude_kernel |= span_strip_suffix(&name, ":u");
	attr->exclude_user |= span_strip_suffix(&name, ":k");
	return event_specs_find_generic(name, attr);
}

static bool is_plain_tracepoint(struct span name)
{
	struct span system = span_split(&name, ':');

	return system.len && name.len && !span_has(name, ':') && !span_has(name, '/') &&
	       !span_has(system, '/') && !span_has(system, '{');
}

static bool can_count(struct span name, struct error *error)
{
	struct perf_event_attr attr = { .disabled = 1, .sample_period = 1 << 20 };
	int fd;

	if (!find_generic(name, &attr))
		return (events_is_tracepoint(name) && is_plain_tracepoint(name)) ||
		       error_set(error,
				 "'%.*s' is no tracepoint or generic event, so it takes perf",
				 SPAN_ARG(name));
	if (attr.type == PERF_TYPE_SOFTWARE)
		return true;
	if (access("/sys/bus/event_source/devices/cpu_atom", F_OK) == 0)
		return error_set(error, "each kind of core has its own '%.*s', so it takes perf",
				 SPAN_ARG(name));
	attr.exclude_kernel = attr.exclude_hv = 1;
	if ((fd = machine_open_event(&attr, 0, -1)) < 0)
		return error_set(error,
				 "this machine has no counter for '%.*s', as is usual in a VM: "
				 "use -e cpu-clock",
				 SPAN_ARG(name));
	close(fd);
	return true;
}

bool event_table_knows(const char *list, struct error *error)
{
	for (struct span rest = span_of(list); rest.len;)
		if (!can_count(span_split(&rest, ','), error))
			return false;
	return true;
}

static void ask_for_stacks(struct perf_event_attr *attr, const struct plan *plan)
{
	attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
	attr->sample_max_stack = (uint16_t)lesser((uint64_t)machine_setting("perf_event_max_stack"),
						  UINT16_MAX);
	/* Recent kernels refuse a user who may not see kernel stacks unless these are left out. */
	attr->exclude_callchain_kernel = plan->options->user_only || attr->exclude_kernel;
	attr->exclude_callchain_user = plan->options->kernel_only || plan->stack_bytes;
	if (!plan->stack_bytes && !plan->copies_stack_top)
		return;
	attr->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	attr->sample_regs_user = ALL_REGISTERS;
	attr->sample_stack_user = plan->stack_bytes ? (plan->stack_bytes + 7) & ~7U :
						      STACK_TOP_BYTES;
}

/* Whether samples name their control group. That takes Linux 5.7, and pays only for many programs.
 */
static bool labels_cgroups(const struct plan *plan)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_DUMMY,
					.sample_type = SAMPLE_CGROUP,
					.disabled = 1 };
	int fd = plan->target->all || plan->target->cgroup ? machine_open_event(&attr, 0, -1) : -1;

	return fd >= 0 && close(fd) == 0;
}

static struct perf_event_attr common_attr(const struct plan *plan)
{
	const struct target *target = plan->target;
	bool user_only = !machine_allows(REACH_KERNEL, &ERROR_INIT);

	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.sample_type = EVENT_ORIGIN | PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD |
			       (labels_cgroups(plan) ? SAMPLE_CGROUP : 0),
		.sample_period = 1,
		.disabled = 1,
		.inherit = !target->all && !target->cgroup,
		.enable_on_exec = target->is_command,
		.exclude_kernel = user_only,
		.exclude_hv = user_only,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};
}

static void add(struct event_table *table, const char *name, struct perf_event_attr attr,
		const struct wanted_event *wanted, const struct plan *plan)
{
	if (wanted->of_machine)
		attr.inherit = attr.enable_on_exec = 0;
	if (table->specs.count == 0) {
		attr.task = attr.comm = attr.comm_exec = attr.mmap = attr.mmap2 = 1;
		attr_set_flag(&attr, attr.sample_type & SAMPLE_CGROUP ? ATTR_CGROUP : 0);
		attr.mmap_data = plan->options->keep &&
				 plan->stack_bytes; /* perf needs it to unwind. */
	}
	event_specs_add(&table->specs, DICT_KEY(attr), SPAN(""));
	event_specs_rename(&table->specs.items[table->specs.count - 1], span_of(name));
	LIST_ADD(table->wanted, wanted);
}

static void add_wanted(struct event_table *table, const char *name, struct perf_event_attr attr,
		       const struct wanted_event *wanted, const struct plan *plan)
{
	/* A clock needs no steering towards its rate, and so the kernel sets it no limit. */
	attr.freq = wanted->frequency && !is_clock(&attr);
	if (wanted->frequency)
		attr.sample_period = attr.freq ? wanted->frequency :
						 NANOSECONDS / wanted->frequency;
	attr.context_switch = wanted->with_switches;
	if (!wanted->without_stack)
		ask_for_stacks(&attr, plan);
	if (wanted->without_user_stack) {
		attr.sample_type &= ~(uint64_t)(PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER);
		attr.sample_regs_user = attr.sample_stack_user = 0;
		attr.exclude_callchain_user = 1;
	}
	add(table, name, attr, wanted, plan);
}

/* `path` is that of its format: .../SYSTEM/NAME/format. */
static void add_tracepoint(struct event_table *table, const char *path,
			   const struct wanted_event *wanted, const struct plan *plan)
{
	struct perf_event_attr attr = common_attr(plan);
	struct span folder = span_of(path);
	struct tracepoint tracepoint = { 0 };

	span_strip_suffix(&folder, "/format");

	struct span name = span_basename(folder);
	struct span system = span_basename(span_before(folder, folder.len - name.len - 1));

	buffer_add(&tracepoint.system, system);
	file_read(path, &tracepoint.format);
	LIST_ADD(table->tracepoints, tracepoint);
	attr.type = PERF_TYPE_TRACEPOINT;
	attr.config = (uint64_t)file_read_number(PATH_OF("%.*s/id", SPAN_ARG(folder)));
	attr.sample_type |= PERF_SAMPLE_RAW;
	add_wanted(table, PATH_OF("%.*s:%.*s", SPAN_ARG(system), SPAN_ARG(name)), attr, wanted,
		   plan);
}

static bool add_named(struct event_table *table, struct span name,
		      const struct wanted_event *wanted, const struct plan *plan,
		      struct error *error)
{
	struct perf_event_attr attr = common_attr(plan);
	struct span event = name, system = span_split(&event, ':');
	glob_t found;

	if (find_generic(name, &attr)) {
		add_wanted(table, PATH_OF("%.*s", SPAN_ARG(name)), attr, wanted, plan);
		return true;
	}
	if (glob(PATH_OF("%s/events/%.*s/%.*s/format", machine_tracefs(), SPAN_ARG(system),
			 SPAN_ARG(event)),
		 0, NULL, &found) != 0)
		return error_set(
			error,
			"there is no such event as '%.*s': %s/available_events lists the tracepoints",
			SPAN_ARG(name), machine_tracefs());
	for (size_t i = 0; i < found.gl_pathc; i++)
		add_tracepoint(table, found.gl_pathv[i], wanted, plan);
	globfree(&found);
	return true;
}

static bool add_list(struct event_table *table, const struct wanted_event *wanted,
		     const struct plan *plan, struct error *error)
{
	for (struct span rest = span_of(wanted->name); rest.len;)
		if (!add_named(table, span_split(&rest, ','), wanted, plan, error))
			return false;
	return true;
}

bool event_table_fill(struct event_table *table, const struct plan *plan, struct error *error)
{
	static const struct wanted_event changes = { .of_machine = true };
	struct perf_event_attr dummy = common_attr(plan);

	dummy.type = PERF_TYPE_SOFTWARE;
	dummy.config = PERF_COUNT_SW_DUMMY;
	dummy.disabled = 0;
	/* Any process may join a control group, or wake the target, with what it has mapped. */
	if (plan->target->cgroup || plan->reading.perf.wakers)
		add(table, "dummy", dummy, &changes, plan);
	for (size_t i = 0; i < plan->events.count; i++)
		if (!add_list(table, &plan->events.items[i], plan, error))
			return false;
	return table->specs.count > 0 || error_set(error, "-e names no event");
}

void event_table_add_sleepers(struct event_table *table, const struct plan *plan, uint64_t id)
{
	struct perf_event_attr attr = common_attr(plan);

	attr.type = PERF_TYPE_SOFTWARE;
	attr.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
	attr.sample_type |= PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	attr.sample_type |= SAMPLE_CGROUP;
	attr.sample_regs_user = SP_AND_PC;
	attr.sample_stack_user = MAX_STACK_BYTES;
	add(table, "context-switches", attr, &plan->events.items[0], plan);
	event_specs_add_id(&table->specs, table->specs.count - 1, id);
}

void event_table_release(struct event_table *table)
{
	for (size_t i = 0; i < table->tracepoints.count; i++) {
		buffer_release(&table->tracepoints.items[i].system);
		buffer_release(&table->tracepoints.items[i].format);
	}
	free(table->tracepoints.items);
	free(table->wanted.items);
	event_specs_release(&table->specs);
}
