#include "formats/perf/data/tasks.h"

#include <stdio.h>

#include "common/tables/intern.h"

#define RECENT_TASKS 1024
#define LINGERING_NS 1000000000 /* How long a process may run on unseen after its exit. */

struct task {
	int32_t tid;
	struct span comm; /* NULL until a record names it; it goes by its id meanwhile. */
	bool forgotten; /* As by newer versions of perf, once it has exited. */
	bool lingers; /* It has exited since the dead were last forgotten. */
	bool is_alive; /* It is counted among the threads of the process `pid`. */
	int32_t pid;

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
	struct dict cgroups; /* By id, the span of its path. */
	size_t after_forgetting; /* How many tasks were alive when the dead were last forgotten. */
	LIST_OF(int32_t) ended; /* Processes with no threads left, but with maps. */
	uint64_t next_sweep;
};

static struct span keep_name(struct tasks *tasks, struct span name)
{
	uint32_t id = intern_add(&tasks->comms, name);

	return tasks->comms.texts[id];
}

static struct span name_of(struct tasks *tasks, const struct task *task)
{
	char comm[16];

	if (task->comm.ptr)
		return task->comm;
	snprintf(comm, sizeof(comm), ":%d", task->tid);
	return keep_name(tasks, span_of(comm));
}

static struct task *task_of(struct tasks *tasks, int32_t tid)
{
	struct task **recent = &tasks->recent[(uint32_t)tid % RECENT_TASKS], *task = *recent;

	if (task && task->tid == tid)
		return task;
	*recent = task = dict_add(&tasks->by_id, DICT_KEY(tid), sizeof(*task));
	task->tid = tid;
	return task;
}

static void count_out(struct tasks *tasks, struct task *thread)
{
	if (thread->is_alive)
		task_of(tasks, thread->pid)->threads--;
	thread->is_alive = false;
}

static void count_in(struct tasks *tasks, struct task *thread, int32_t pid)
{
	count_out(tasks, thread);
	task_of(tasks, pid)->threads++;
	thread->is_alive = true;
	thread->pid = pid;
}

struct tasks *tasks_new(const struct recording *recording, struct objects *objects)
{
	struct tasks *tasks = alloc_zeroed(1, sizeof(*tasks));

	tasks->recording = recording;
	tasks->objects = objects;
	task_of(tasks, 0)->comm = SPAN("swapper");
	return tasks;
}

void tasks_free(struct tasks *tasks)
{
	for (size_t i = 0; i < tasks->by_id.count; i++)
		maps_drop(((struct task *)tasks->by_id.items[i])->space.maps);
	maps_drop(tasks->kernel.maps);
	free(tasks->ended.items);
	intern_release(&tasks->comms);
	dict_release(&tasks->cgroups);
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
	int32_t pid = (int32_t)take_u32(cursor);
	struct task *task = task_of(tasks, (int32_t)take_u32(cursor));

	count_in(tasks, task, pid);
	task->comm = keep_name(tasks, unpadded(cursor->rest));
	task->forgotten = false;
}

struct family {
	int32_t pid, parent_pid, tid, parent_tid;
};

static void apply_fork(struct tasks *tasks, struct family ids, uint16_t misc)
{
	struct task *parent = task_of(tasks, ids.parent_tid), *child = task_of(tasks, ids.tid);
	struct task born = { .tid = ids.tid, .comm = parent->comm };

	/* perf makes up a fork for each process that was there before it, and lists its maps. */
	if (ids.pid != ids.parent_pid && !(misc & PERF_RECORD_MISC_FORK_EXEC))
		born.space = space_hold(task_of(tasks, ids.parent_pid)->space);
	maps_drop(child->space.maps);
	count_out(tasks, child);
	born.threads = child->threads;
	*child = born;
	count_in(tasks, child, ids.pid);
}

/* Without this, memory would grow with each process that has ever run. */
static void sweep_ended(struct tasks *tasks, uint64_t now)
{
	size_t kept = 0;

	for (size_t i = 0; i < tasks->ended.count; i++) {
		struct task *process = task_of(tasks, tasks->ended.items[i]);

		if (process->threads > 0)
			continue;
		if (process->last_seen + LINGERING_NS > now) {
			tasks->ended.items[kept++] = process->tid;
		} else {
			maps_drop(process->space.maps);
			process->space = (struct space){ 0 };
		}
	}
	tasks->ended.count = kept;
	tasks->next_sweep = now + LINGERING_NS;
}

static bool may_have_samples(const void *item)
{
	const struct task *task = item;

	return task->is_alive || task->threads > 0 || task->space.maps || task->lingers ||
	       task->tid == 0;
}

/* One that has exited is forgotten at the second sweep after that. Only our own recordings are sure
 * to name a task again if its id is used again. */
static void forget_dead(struct tasks *tasks)
{
	if (!tasks->recording->is_builtin ||
	    tasks->by_id.count < 2 * tasks->after_forgetting + RECENT_TASKS)
		return;
	dict_keep(&tasks->by_id, sizeof(struct task), may_have_samples);
	memset(tasks->recent, 0, sizeof(tasks->recent));
	tasks->after_forgetting = 0;
	for (size_t i = 0; i < tasks->by_id.count; i++) {
		struct task *task = tasks->by_id.items[i];

		task->lingers = false;
		tasks->after_forgetting += task->is_alive;
	}
}

static void apply_exit(struct tasks *tasks, struct family ids, const struct record *record)
{
	const struct event_spec *spec = event_specs_owner(&tasks->recording->specs, record);
	uint64_t now = spec ? event_spec_origin(spec, record).time : 0;
	struct task *task = task_of(tasks, ids.tid),
		    *process = task->is_alive ? task_of(tasks, task->pid) : NULL;

	count_out(tasks, task);
	task->lingers = true;
	if (process && process->threads == 0) {
		process->last_seen = now;
		LIST_ADD(tasks->ended, process->tid);
	}

	/* A task runs on for a moment after its exit is recorded. Newer versions of perf no longer
	 * know it by then. */
	if (tasks->recording->perf_version &&
	    !recording_perf_before(tasks->recording, PERF_VERSION(6, 5))) {
		task->comm = (struct span){ 0 };
		task->forgotten = true;
	}
	if (now >= tasks->next_sweep) {
		sweep_ended(tasks, now);
		forget_dead(tasks);
	}
}

static void apply_cgroup(struct tasks *tasks, struct cursor *cursor)
{
	uint64_t id = take_u64(cursor);

	*(struct span *)dict_add(&tasks->cgroups, DICT_KEY(id),
				 sizeof(struct span)) = keep_name(tasks, unpadded(cursor->rest));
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
	case RECORD_CGROUP:
		apply_cgroup(tasks, &cursor);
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

void tasks_state(struct tasks *tasks, struct origin origin, struct task_state *state)
{
	struct task *task = task_of(tasks, origin.tid);
	struct task *process = origin.pid == origin.tid ? task : task_of(tasks, origin.pid);

	process->last_seen = origin.time;
	state->comm = name_of(tasks, task);
	state->process = process->comm;
	state->cgroup = (struct span){ 0 };
	state->user = process == task && task->forgotten ? (struct space){ 0 } : process->space;
	state->kernel = tasks->kernel;
}

uint32_t tasks_threads(struct tasks *tasks, int32_t pid)
{
	return task_of(tasks, pid)->threads;
}

struct span tasks_cgroup(const struct tasks *tasks, uint64_t id)
{
	const struct span *path = dict_find(&tasks->cgroups, DICT_KEY(id));

	return path ? *path : SPAN("");
}

void tasks_sweep(struct tasks *tasks)
{
	struct intern old = tasks->comms;

	tasks->comms = (struct intern){ 0 };
	for (size_t i = 0; i < tasks->by_id.count; i++) {
		struct task *task = tasks->by_id.items[i];

		task->comm = task->comm.ptr ? keep_name(tasks, task->comm) : task->comm;
		maps_visit(task->space.maps, object_keep);
	}
	for (size_t i = 0; i < tasks->cgroups.count; i++) {
		struct span *path = tasks->cgroups.items[i];

		*path = keep_name(tasks, *path);
	}
	intern_release(&old);
	maps_visit(tasks->kernel.maps, object_keep);
	objects_sweep(tasks->objects);
}
