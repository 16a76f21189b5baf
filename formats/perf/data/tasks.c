#include "formats/perf/data/tasks.h"

#include <stdio.h>

#include "common/tables/intern.h"

#define RECENT_TASKS 1024
#define LINGERING_NS 1000000000 /* How long a process may run on unseen after its exit. */

struct task {
	int32_t tid;
	struct span comm;
	bool named; /* By a record; until then it goes by its id. */
	bool forgotten;
	struct task *counted_in; /* The process that has it among its living threads, or NULL. */

	/* Of a whole process, in the task whose id is the pid. */
	struct space space;
	struct container container;
	bool container_known;
	uint32_t threads; /* That are alive. */
	uint64_t last_seen;
};

struct tasks {
	const struct recording *recording;
	struct objects *objects;
	struct dict by_id;
	struct task *recent[RECENT_TASKS];
	struct intern comms;
	struct space kernel;
	LIST_OF(struct task *) ended; /* Processes with no threads left, but with maps. */
	uint64_t next_sweep;
};

static void set_comm(struct tasks *tasks, struct task *task, struct span comm, bool named)
{
	uint32_t id = intern_add(&tasks->comms, comm);

	task->comm = tasks->comms.texts[id];
	task->named = named;
}

static void unname(struct tasks *tasks, struct task *task)
{
	char comm[16];

	snprintf(comm, sizeof(comm), ":%d", task->tid);
	set_comm(tasks, task, span_of(comm), false);
}

static struct task *task_of(struct tasks *tasks, int32_t tid)
{
	struct task **recent = &tasks->recent[(uint32_t)tid % RECENT_TASKS], *task = *recent;

	if (task && task->tid == tid)
		return task;
	*recent = task = dict_add(&tasks->by_id, DICT_KEY(tid), sizeof(*task));
	if (!task->comm.ptr) {
		task->tid = tid;
		unname(tasks, task);
	}
	return task;
}

static void count_in(struct task *thread, struct task *process)
{
	if (thread->counted_in)
		thread->counted_in->threads--;
	if (process)
		process->threads++;
	thread->counted_in = process;
}

struct tasks *tasks_new(const struct recording *recording, struct objects *objects)
{
	struct tasks *tasks = alloc_zeroed(1, sizeof(*tasks));

	tasks->recording = recording;
	tasks->objects = objects;
	set_comm(tasks, task_of(tasks, 0), SPAN("swapper"), true);
	return tasks;
}

void tasks_free(struct tasks *tasks)
{
	for (size_t i = 0; i < tasks->by_id.count; i++)
		maps_drop(((struct task *)tasks->by_id.items[i])->space.maps);
	maps_drop(tasks->kernel.maps);
	free(tasks->ended.items);
	intern_release(&tasks->comms);
	dict_release(&tasks->by_id);
	free(tasks);
}

static struct build_id build_id_for(const struct tasks *tasks, const struct region *region,
				    struct span path)
{
	return region->identity.build_id.len ? region->identity.build_id :
					       recording_build_id(tasks->recording, path);
}

static void map_in_kernel(struct tasks *tasks, const struct region *region)
{
	struct mapping mapping = { .start = region->start, .end = region->end };
	struct span path = region->path;

	if (span_strip_prefix(&path, KERNEL_NAME)) {
		if (tasks->kernel.maps)
			return;
		objects_describe_kernel(tasks->objects, path, region->offset, mapping.start,
					mapping.end,
					build_id_for(tasks, region, SPAN(KERNEL_NAME)));
		/* It has code beyond the range in the record, such as what it runs at boot. */
		mapping = (struct mapping){ .end = UINT64_MAX };
		mapping.object = object_of_kernel(tasks->objects);
	} else if (span_starts(path, "/") || span_starts(path, "[")) {
		/* perf prints the path of a module whose build-id it noted. */
		mapping.object = object_of_module(tasks->objects, path,
						  recording_build_id(tasks->recording, path).len);
	} else {
		return;
	}
	space_add(&tasks->kernel, mapping);
}

static void map_in_process(struct tasks *tasks, struct region *region)
{
	struct task *process = task_of(tasks, region->pid);

	if (!process->container_known)
		process->container = objects_container_of(tasks->objects, process->tid);
	process->container_known = true;
	region->identity.build_id = build_id_for(tasks, region, region->path);
	space_add_region(&process->space, tasks->objects, region, process->container);
}

static void apply_mmap(struct tasks *tasks, struct cursor *cursor, const struct record *record)
{
	struct region region = region_take(cursor, record->type, record->misc);
	unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;

	if (tasks->recording->is_builtin && !region.executable)
		return; /* It is there for perf. */
	if (mode == PERF_RECORD_MISC_KERNEL)
		map_in_kernel(tasks, &region);
	else if (mode != PERF_RECORD_MISC_GUEST_KERNEL && mode != PERF_RECORD_MISC_GUEST_USER)
		map_in_process(tasks, &region);
}

static void apply_kernel_symbol(struct tasks *tasks, struct cursor *cursor)
{
	struct mapping mapping = { .start = take_u64(cursor) };
	struct {
		uint32_t size;
		uint16_t kind, flags;
	} symbol;

	take_into(cursor, &symbol, sizeof(symbol));
	mapping.end = mapping.start + symbol.size;
	mapping.object = symbol.flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER ?
				 object_of_kernel(tasks->objects) :
				 object_of_kernel_symbol(tasks->objects, unpadded(cursor->rest));
	space_add(&tasks->kernel, mapping);
}

/* An exec renames the task. Like perf, we let its old maps stand until new ones cover them. */
static void apply_comm(struct tasks *tasks, struct cursor *cursor)
{
	struct task *process = task_of(tasks, (int32_t)take_u32(cursor));
	struct task *task = task_of(tasks, (int32_t)take_u32(cursor));

	count_in(task, process);
	set_comm(tasks, task, unpadded(cursor->rest), true);
	task->forgotten = false;
}

struct family {
	int32_t pid, parent_pid, tid, parent_tid;
};

static void apply_fork(struct tasks *tasks, struct family ids, uint16_t misc)
{
	struct task *parent = task_of(tasks, ids.parent_tid), *child = task_of(tasks, ids.tid);
	struct task born = { .tid = ids.tid, .comm = parent->comm, .named = parent->named };

	/* perf makes up a fork for each process that was there before it, and lists its maps. */
	if (ids.pid != ids.parent_pid && !(misc & PERF_RECORD_MISC_FORK_EXEC))
		born.space = space_hold(task_of(tasks, ids.parent_pid)->space);
	maps_drop(child->space.maps);
	count_in(child, NULL);
	born.threads = child->threads;
	*child = born;
	count_in(child, task_of(tasks, ids.pid));
	if (!child->named)
		unname(tasks, child);
}

/* Without this, memory would grow with each process that has ever run. */
static void sweep_ended(struct tasks *tasks, uint64_t now)
{
	size_t kept = 0;

	for (size_t i = 0; i < tasks->ended.count; i++) {
		struct task *process = tasks->ended.items[i];

		if (process->threads > 0)
			continue;
		if (process->last_seen + LINGERING_NS > now) {
			tasks->ended.items[kept++] = process;
		} else {
			maps_drop(process->space.maps);
			process->space = (struct space){ 0 };
		}
	}
	tasks->ended.count = kept;
	tasks->next_sweep = now + LINGERING_NS;
}

static void apply_exit(struct tasks *tasks, struct family ids, const struct record *record)
{
	const struct event_spec *spec = event_specs_owner(&tasks->recording->specs, record);
	uint64_t now = spec ? event_spec_origin(spec, record).time : 0;
	struct task *task = task_of(tasks, ids.tid), *process = task->counted_in;

	count_in(task, NULL);
	if (process && process->threads == 0) {
		process->last_seen = now;
		LIST_ADD(tasks->ended, process);
	}
	if (now >= tasks->next_sweep)
		sweep_ended(tasks, now);

	/* A task runs on for a moment after its exit is recorded. Newer versions of perf no longer
	 * know it by then. */
	if (tasks->recording->perf_version &&
	    !recording_perf_before(tasks->recording, PERF_VERSION(6, 5))) {
		unname(tasks, task);
		task->forgotten = true;
	}
}

bool tasks_apply(struct tasks *tasks, const struct record *record)
{
	struct cursor cursor = cursor_over(record->body);
	struct family ids;

	switch (record->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		apply_mmap(tasks, &cursor, record);
		break;
	case PERF_RECORD_KSYMBOL:
		apply_kernel_symbol(tasks, &cursor);
		break;
	case PERF_RECORD_COMM:
		apply_comm(tasks, &cursor);
		break;
	case PERF_RECORD_FORK:
		take_into(&cursor, &ids, sizeof(ids));
		apply_fork(tasks, ids, record->misc);
		break;
	case PERF_RECORD_EXIT:
		take_into(&cursor, &ids, sizeof(ids));
		apply_exit(tasks, ids, record);
		break;
	default:
		break;
	}
	return !cursor.overrun;
}

struct task_state tasks_state(struct tasks *tasks, struct origin origin)
{
	struct task *task = task_of(tasks, origin.tid);
	struct task *process = origin.pid == origin.tid ? task : task_of(tasks, origin.pid);
	struct task_state state = { .comm = task->comm, .kernel = space_hold(tasks->kernel) };

	process->last_seen = origin.time;
	if (process != task || !task->forgotten)
		state.user = space_hold(process->space);
	return state;
}

void task_state_release(struct task_state *state)
{
	maps_drop(state->user.maps);
	maps_drop(state->kernel.maps);
}
