#include "record/tasks/spaces.h"

#include <errno.h>
#include <sys/sysinfo.h>

#include "record/system/file.h"
#include "record/system/machine.h"
#include "record/tasks/proc-maps.h"

enum { RING_PAGES = 256 };

/* The bodies of the events, as linux/perf_event.h describes them. */
struct fork_body {
	uint32_t pid, parent, tid, parent_tid;
};

struct mmap_body {
	uint32_t pid, tid;
	uint64_t start, length, offset;
	char path[];
};

static struct span key_of(const pid_t *pid)
{
	return (struct span){ (const char *)pid, sizeof(*pid) };
}

static struct task_space *latest_of(const struct spaces *spaces, pid_t pid)
{
	uint32_t id;

	return intern_find(&spaces->pids, key_of(&pid), &id) ? spaces->latest[id] : NULL;
}

static struct task_space *begin_space(struct spaces *spaces, pid_t pid, pid_t root, uint64_t time)
{
	struct task_space *space = alloc_zeroed(1, sizeof(*space));
	uint32_t id;

	*space = (struct task_space){ pid, root, time, .earlier = latest_of(spaces, pid) };
	id = intern_add(&spaces->pids, key_of(&pid));
	ARRAY_RESERVE(spaces->latest, spaces->latest_capacity, spaces->pids.count);
	spaces->latest[id] = space;
	return space;
}

static void add_region(struct task_space *space, struct region region)
{
	ARRAY_RESERVE(space->regions, space->capacity, space->count + 1);
	space->regions[space->count++] = region;
}

static void add_mapping(struct spaces *spaces, struct task_space *space,
			const struct proc_mapping *mapping)
{
	struct region region = { mapping->start, mapping->end, mapping->offset, 0 };

	if (proc_mapping_is_file(mapping)) {
		char *path = proc_mapping_locate(mapping, space->root);

		region.source = intern_add(&spaces->sources, span_of(path));
		free(path);
	} else if (span_starts(mapping->path, "[v")) {
		region.source = intern_add(&spaces->sources, mapping->path);
		region.offset = 0;
	} else {
		/* A JIT's map goes by plain addresses. */
		region.source = intern_add(&spaces->sources,
					   span_of(PATH_OF("/tmp/perf-%d.map", space->pid)));
		region.offset = region.start;
	}
	add_region(space, region);
}

const struct task_space *spaces_add(struct spaces *spaces, pid_t pid)
{
	struct task_space *space = latest_of(spaces, pid);
	struct buffer maps = { 0 };
	struct proc_mapping mapping;

	if (space)
		return space;
	space = begin_space(spaces, pid, pid_living_thread(pid), 0);
	file_read(PATH_OF("/proc/%d/maps", space->root), &maps);
	for (struct span rest = buffer_span(&maps); proc_maps_next(&rest, &mapping);)
		add_mapping(spaces, space, &mapping);
	buffer_release(&maps);
	return space;
}

bool spaces_follow(struct spaces *spaces, const struct target *target, struct error *error)
{
	struct perf_event_attr wanted = {
		.task = 1, .mmap = 1, .comm = 1, .comm_exec = 1, .clockid = CLOCK_BOOTTIME
	};
	struct pids everyone = { 0 };
	const struct pids *pids = target->all ? &everyone : &target->pids;
	int cpus = get_nprocs_conf();

	spaces->rings = alloc_zeroed((size_t)cpus, sizeof(*spaces->rings));
	for (int cpu = 0; cpu < cpus; cpu++) {
		if (ring_open(&spaces->rings[spaces->ring_count], wanted, -1, cpu, RING_PAGES))
			spaces->ring_count++;
		else if (errno != ENODEV) /* It is offline. */
			return error_set(error, "cannot follow what processes map: %s",
					 strerror(errno));
	}
	if (target->all)
		everyone = pids_of_machine();
	for (size_t i = 0; i < pids->count; i++)
		spaces_add(spaces, pids->items[i]);
	pids_release(&everyone);
	return true;
}

static void apply_fork(struct spaces *spaces, const struct task_event *event)
{
	const struct fork_body *fork = (const void *)event->body.ptr;
	const struct task_space *parent = latest_of(spaces, (pid_t)fork->parent);
	struct task_space *child;

	if (!parent || fork->pid == fork->parent)
		return;
	child = begin_space(spaces, (pid_t)fork->pid, parent->root, event->time);
	for (size_t i = 0; i < parent->count; i++)
		add_region(child, parent->regions[i]);
}

static void apply(struct spaces *spaces, const struct task_event *event)
{
	/* Every body but that of a loss starts with the pid. */
	const struct mmap_body *mmap = (const void *)event->body.ptr;
	struct task_space *space = latest_of(spaces, (pid_t)mmap->pid);

	if (event->type == PERF_RECORD_LOST)
		spaces->incomplete = true;
	else if (event->type == PERF_RECORD_FORK)
		apply_fork(spaces, event);
	else if (space && event->type == PERF_RECORD_COMM &&
		 event->misc & PERF_RECORD_MISC_COMM_EXEC)
		begin_space(spaces, space->pid, space->root, event->time);
	else if (space && event->type == PERF_RECORD_MMAP)
		add_mapping(spaces, space,
			    &(struct proc_mapping){ mmap->start, mmap->start + mmap->length,
						    mmap->offset, span_of(mmap->path) });
}

static int compare_times(const void *a, const void *b)
{
	const struct task_event *one = a, *other = b;

	return (one->time > other->time) - (one->time < other->time);
}

static void drain_rings(struct spaces *spaces)
{
	struct buffer storage = { 0 };
	struct task_event event;

	for (size_t i = 0; i < spaces->ring_count; i++) {
		while (ring_take(&spaces->rings[i], &event, &storage)) {
			event.body.ptr = alloc_string(event.body);
			ARRAY_RESERVE(spaces->queue, spaces->queue_capacity, spaces->queued + 1);
			spaces->queue[spaces->queued++] = event;
		}
	}
	buffer_release(&storage);
}

void spaces_update(struct spaces *spaces)
{
	/* What happens while we read may have its cause in a ring that we have passed. */
	uint64_t horizon = machine_time(CLOCK_BOOTTIME);
	size_t done = 0;

	drain_rings(spaces);
	if (!spaces->queued)
		return;
	qsort(spaces->queue, spaces->queued, sizeof(*spaces->queue), compare_times);
	for (; done < spaces->queued && spaces->queue[done].time <= horizon; done++) {
		apply(spaces, &spaces->queue[done]);
		free((char *)spaces->queue[done].body.ptr);
	}
	spaces->queued -= done;
	memmove(spaces->queue, spaces->queue + done, spaces->queued * sizeof(*spaces->queue));
}

const struct task_space *spaces_find(const struct spaces *spaces, pid_t pid, uint64_t time)
{
	const struct task_space *space = latest_of(spaces, pid);

	while (space && space->began > time)
		space = space->earlier;
	return space;
}

const struct region *space_region(const struct task_space *space, uint64_t address)
{
	for (size_t i = space ? space->count : 0; i-- > 0;)
		if (address >= space->regions[i].start && address < space->regions[i].end)
			return &space->regions[i];
	return NULL;
}

void spaces_name(struct spaces *spaces, const struct task_space *space, uint64_t address,
		 struct buffer *out)
{
	const struct region *region = space_region(space, address);

	if (region)
		names_add(&spaces->names, region->source, spaces->sources.texts[region->source],
			  address - region->start + region->offset, out);
	else
		buffer_add_string(out, "[unknown]");
}

void spaces_release(struct spaces *spaces)
{
	for (size_t i = 0; i < spaces->pids.count; i++) {
		for (struct task_space *space = spaces->latest[i], *earlier; space;
		     space = earlier) {
			earlier = space->earlier;
			free(space->regions);
			free(space);
		}
	}
	for (size_t i = 0; i < spaces->ring_count; i++)
		ring_close(&spaces->rings[i]);
	for (size_t i = 0; i < spaces->queued; i++)
		free((char *)spaces->queue[i].body.ptr);
	names_release(&spaces->names);
	free(spaces->latest);
	free(spaces->rings);
	free(spaces->queue);
	intern_release(&spaces->pids);
	intern_release(&spaces->sources);
}
