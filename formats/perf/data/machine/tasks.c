#ifdef HAVE_ELFUTILS
#include "formats/perf/data/machine/tasks.h"

#include <stdio.h>
#include <sys/mman.h>

#include "common/tables/hash.h"

#define MMAP_HAS_BUILD_ID (1U << 14) /* In a record's misc. */

struct task {
	int32_t tid;
	struct span comm;
	bool named; /* By a record; until then it goes by its id. */
	bool forgotten;

	/* Of a whole process, in the task whose id is the pid. */
	struct space space;
	struct container container;
	bool container_known;
};

struct tasks {
	const struct recording *recording;
	struct objects *objects;
	struct task **items;
	size_t count, capacity;
	struct table by_id;
	struct intern comms;
	struct space kernel;
	uint64_t versions;
};

struct mmap {
	int32_t pid;
	uint64_t start, size, offset;
	struct file_identity identity;
	bool executable, huge;
	struct span path;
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
	struct table_probe probe = table_probe(&tasks->by_id, hash_bytes(&tid, sizeof(tid)));
	uint32_t index;

	while (table_next(&probe, &index))
		if (tasks->items[index]->tid == tid)
			return tasks->items[index];

	struct task *task = alloc_zeroed(1, sizeof(*task));

	task->tid = tid;
	unname(tasks, task);
	table_insert(&tasks->by_id, &probe, tasks->count);
	ARRAY_RESERVE(tasks->items, tasks->capacity, tasks->count + 1);
	return tasks->items[tasks->count++] = task;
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
	for (size_t i = 0; i < tasks->count; i++) {
		maps_drop(tasks->items[i]->space.maps);
		free(tasks->items[i]);
	}
	maps_drop(tasks->kernel.maps);
	intern_release(&tasks->comms);
	table_release(&tasks->by_id);
	free(tasks->items);
	free(tasks);
}

static struct space space_hold(struct space space)
{
	maps_hold(space.maps);
	return space;
}

static void map_in(struct tasks *tasks, struct space *space, struct mapping mapping)
{
	*space = (struct space){ maps_add(space->maps, mapping), ++tasks->versions };
}

static void take_identity(struct cursor *cursor, uint16_t misc, struct file_identity *identity)
{
	if (misc & MMAP_HAS_BUILD_ID) {
		struct span size = take_bytes(cursor, 4), bytes = take_bytes(cursor, BUILD_ID_MAX);

		if (size.len > 0 && (uint8_t)size.ptr[0] <= bytes.len)
			identity->build_id = build_id_of(span_before(bytes, (uint8_t)size.ptr[0]));
		return;
	}
	identity->major = take_u32(cursor);
	identity->minor = take_u32(cursor);
	identity->inode = take_u64(cursor);
	identity->generation = take_u64(cursor);
}

static struct mmap take_mmap(struct cursor *cursor, const struct record *record)
{
	struct mmap map = { .executable = !(record->misc & PERF_RECORD_MISC_MMAP_DATA) };

	map.pid = (int32_t)take_u32(cursor);
	take_u32(cursor);
	map.start = take_u64(cursor);
	map.size = take_u64(cursor);
	map.offset = take_u64(cursor);
	if (record->type == PERF_RECORD_MMAP2) {
		take_identity(cursor, record->misc, &map.identity);
		map.executable = take_u32(cursor) & PROT_EXEC;
		map.huge = take_u32(cursor) & MAP_HUGETLB;
	}
	map.path = unpadded(cursor->rest);
	return map;
}

static void map_in_kernel(struct tasks *tasks, const struct mmap *map)
{
	struct mapping mapping = { .start = map->start, .end = map->start + map->size };
	struct span anchor = map->path;

	if (span_strip_prefix(&anchor, "[kernel.kallsyms]")) {
		if (tasks->kernel.maps)
			return;
		objects_describe_kernel(tasks->objects, anchor, map->offset, mapping.start,
					mapping.end, map->identity.build_id);
		/* It has code beyond the range in the record, such as what it runs at boot. */
		mapping = (struct mapping){ .end = UINT64_MAX };
		mapping.object = object_of_kernel(tasks->objects);
	} else if (span_starts(map->path, "/") || span_starts(map->path, "[")) {
		mapping.object = object_of_module(tasks->objects, map->path);
	} else {
		return;
	}
	map_in(tasks, &tasks->kernel, mapping);
}

static bool is_anonymous(const struct mmap *map)
{
	static const char *const prefixes[] = { "//anon", "/dev/zero", "/anon_hugepage",
						"[stack", "[heap]",    "/SYSV" };

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (span_starts(map->path, prefixes[i]))
			return true;
	return map->huge;
}

static struct container container_of(struct tasks *tasks, struct task *process)
{
	if (!process->container_known)
		process->container = objects_container_of(tasks->objects, process->tid);
	process->container_known = true;
	return process->container;
}

static void map_in_process(struct tasks *tasks, const struct mmap *map)
{
	struct task *process = task_of(tasks, map->pid);
	struct container container = container_of(tasks, process);
	struct mapping mapping = { .start = map->start, .end = map->start + map->size };

	if (!is_anonymous(map)) {
		mapping.bias = map->start - (span_is(map->path, "[vdso]") ? 0 : map->offset);
		mapping.object = object_of_file(tasks->objects, map->path, &map->identity,
						container);
	} else if (map->executable) {
		mapping.object = object_of_jit(tasks->objects, map->pid, container);
	} else {
		mapping.object = object_of_nothing(tasks->objects, map->path);
	}
	map_in(tasks, &process->space, mapping);
}

static void apply_mmap(struct tasks *tasks, struct cursor *cursor, const struct record *record)
{
	struct mmap map = take_mmap(cursor, record);
	unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;

	if (mode == PERF_RECORD_MISC_KERNEL)
		map_in_kernel(tasks, &map);
	else if (mode != PERF_RECORD_MISC_GUEST_KERNEL && mode != PERF_RECORD_MISC_GUEST_USER)
		map_in_process(tasks, &map);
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
	map_in(tasks, &tasks->kernel, mapping);
}

/* An exec renames the task. Like perf, we let its old maps stand until new ones cover them. */
static void apply_comm(struct tasks *tasks, struct cursor *cursor)
{
	take_u32(cursor);

	struct task *task = task_of(tasks, (int32_t)take_u32(cursor));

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
	*child = born;
	if (!child->named)
		unname(tasks, child);
}

/* A task runs on for a moment after its exit is recorded. Newer versions of perf no longer know
 * it by then. */
static void apply_exit(struct tasks *tasks, struct family ids)
{
	if (!tasks->recording->perf_version ||
	    recording_perf_before(tasks->recording, PERF_VERSION(6, 5)))
		return;

	struct task *task = task_of(tasks, ids.tid);

	unname(tasks, task);
	task->forgotten = true;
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
		apply_exit(tasks, ids);
		break;
	default:
		break;
	}
	return !cursor.overrun;
}

struct moment tasks_moment(struct tasks *tasks, struct origin origin)
{
	const struct task *task = task_of(tasks, origin.tid);
	const struct task *process = origin.pid == origin.tid ? task : task_of(tasks, origin.pid);
	struct moment moment = { .comm = task->comm, .kernel = space_hold(tasks->kernel) };

	if (process != task || !task->forgotten)
		moment.user = space_hold(process->space);
	return moment;
}

void moment_release(struct moment *moment)
{
	maps_drop(moment->user.maps);
	maps_drop(moment->kernel.maps);
}
#endif
