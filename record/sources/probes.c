#include "record/sources/probes.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "record/system/file.h"

/* posix_memalign stores its block through a pointer that is gone when it returns. glibc's leaves a
 * copy in the second register for results, as the error number takes the first. */
#ifdef __aarch64__
static const char *const registers[PROBE_ARGUMENTS] = { "x0", "x1", "x2", "x3", "x4", "x5" };
#define SECOND_RESULT "%x1"
#else
static const char *const registers[PROBE_ARGUMENTS] = { "di", "si", "dx", "cx", "r8", "r9" };
#define SECOND_RESULT "%dx"
#endif

enum probe_kind { AT_ENTRY, AT_ENTRY_WITHOUT_STACK, AT_RETURN };

static void add_field(struct buffer *fields, const char *name, int argument)
{
	if (argument != NO_ARGUMENT)
		buffer_printf(fields, " %s=%%%s:u64", name, registers[argument]);
}

/* `perf probe` would also probe inlined copies, and skip the prologue; tracefs takes an offset. */
static struct wanted_event *add_probe(struct plan *plan, const struct probe_point *point,
				      enum probe_kind kind, const char *fields)
{
	const char *name = PATH_OF("%s_%zu", point->allocator ? point->allocator->name : "call",
				   plan->uprobes.count);
	struct buffer path = { 0 };

	plan_add_path(&path, point->file);
	command_printf(&plan->uprobes, "%c:flamekit_%d/%s %s:0x%" PRIx64 "%s",
		       kind == AT_RETURN ? 'r' : 'p', getpid(), name, buffer_string(&path),
		       point->function.offset, fields);
	buffer_release(&path);

	struct wanted_event *event = plan_add_event(plan,
						    PATH_OF("flamekit_%d:%s", getpid(), name));

	event->without_stack = kind != AT_ENTRY;
	return event;
}

static void add_counted(struct plan *plan, const struct probe_point *point)
{
	const struct allocator *allocator = point->allocator;
	struct guard guard = probe_guard(point);
	struct buffer fields = { 0 };

	add_field(&fields, "size", allocator ? allocator->size : plan->options->weight_argument);
	add_field(&fields, "count", allocator ? allocator->count : NO_ARGUMENT);
	add_field(&fields, "guard", guard.argument);

	struct wanted_event *event = add_probe(plan, point, AT_ENTRY, buffer_string(&fields));

	if (guard.argument != NO_ARGUMENT)
		snprintf(event->filter, sizeof(event->filter), "guard > %u", guard.floor);
	buffer_release(&fields);
}

/* Here and below, the fields are those of formats/perf/modes/heap.h. */
static void add_allocation(struct plan *plan, const struct probe_point *point)
{
	const struct allocator *allocator = point->allocator;
	struct buffer fields = { 0 };

	add_field(&fields, "size", allocator->size);
	add_field(&fields, "count", allocator->count);
	add_field(&fields, "block", allocator->block);
	if (allocator->result != NO_ARGUMENT)
		add_field(&fields, "alignment", allocator->alignment);
	buffer_add_string(&fields, " sp=$stack:u64");
	add_probe(plan, point, AT_ENTRY, buffer_string(&fields));
	buffer_release(&fields);
}

static const char *return_fields(const struct probe_point *point)
{
	if (point->allocator->result == NO_ARGUMENT)
		return " address=$retval:u64 sp=$stack:u64";
	if (code_file_is_glibc(point->file))
		return " status=$retval:u32 address=" SECOND_RESULT ":u64 sp=$stack:u64";
	return " status=$retval:u32 sp=$stack:u64";
}

/* perf turns its events on in order, so no block is seen before its free would be. */
static void plan_leaks(struct plan *plan)
{
	const struct probe_point *points = plan->points->items, *end = points + plan->points->count;

	for (const struct probe_point *point = points; point < end; point++) {
		if (point->role == PROBE_FREE)
			add_probe(plan, point, AT_ENTRY_WITHOUT_STACK,
				  PATH_OF(" freed=%%%s:u64", registers[0]));
		if (point->role == PROBE_ALLOCATOR)
			add_probe(plan, point, AT_RETURN, return_fields(point));
	}
	for (const struct probe_point *point = points; point < end; point++)
		if (point->role == PROBE_ALLOCATOR && point->allocator->block != NO_ARGUMENT)
			add_allocation(plan, point);
	for (const struct probe_point *point = points; point < end; point++)
		if (point->role == PROBE_ALLOCATOR && point->allocator->block == NO_ARGUMENT)
			add_allocation(plan, point);
	plan->reading.perf.leaks = true;
	plan->reading.perf.peak = plan->options->mode->id == MODE_PEAK;
}

/* The fields are those of formats/perf/modes/latency.h. */
static void plan_latency(struct plan *plan)
{
	for (size_t i = 0; i < plan->points->count; i++) {
		add_probe(plan, &plan->points->items[i], AT_RETURN, " returned=$stack:u64");
		add_probe(plan, &plan->points->items[i], AT_ENTRY, " entered=$stack:u64");
	}
	plan->reading.perf.latency = true;
	plan->reading.perf.slower_than = plan->options->slower_than;
}

void probes_plan(struct plan *plan)
{
	if (plan->options->mode->id == MODE_LATENCY) {
		plan_latency(plan);
		return;
	}
	if (plan->options->mode->id == MODE_LEAKS || plan->options->mode->id == MODE_PEAK) {
		plan_leaks(plan);
		return;
	}
	for (size_t i = 0; i < plan->points->count; i++) {
		const struct probe_point *point = &plan->points->items[i];

		if (point->role == PROBE_FUNCTION || point->role == PROBE_ALLOCATOR)
			add_counted(plan, point);
	}
	if (plan->options->mode->allocators)
		plan->reading.perf.weight = "count*size,size";
	else if (plan->options->weight)
		plan->reading.perf.weight = "size";
}
