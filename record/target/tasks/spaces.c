#include "record/target/tasks/spaces.h"

#include <errno.h>
#include <sys/sysinfo.h>

#include "record/system/file.h"
#include "record/system/machine.h"
#include "record/target/tasks/proc-maps.h"

enum { RING_PAGES = 256 };

static struct task_space *latest_of(const struct spaces *spaces, pid_t pid)
{
	struct task_space **latest = dict_find(&spaces->latest, DICT_KEY(pid));

	return latest ? *latest : NULL;
}

static struct task_space *begin_space(struct spaces *spaces, pid_t pid, pid_t root, uint64_t time)
{
	static const struct perf_options plain_names;
	struct task_space **latest = dict_add(&spaces->latest, DICT_KEY(pid), sizeof(void *));
	struct task_space *space = alloc_zeroed(1, sizeof(*space));

	if (!spaces->objects) {
		spaces->objects = objects_new((struct host){ 0 });
		spaces->walker = walker_open(spaces->objects);
		spaces->namer.frames.options = &plain_names;
	}
	*space = (struct task_space){ pid, root, time, .earlier = *latest };
	return *latest = space;
}

static void add_region(struct spaces *spaces, struct task_space *space, struct region region)
{
	char *path = proc_mapping_locate(&region, space->root);

	region.pid = space->pid;
	region.path = path ? span_of(path) : region.path;
	space_add_region(&space->space, spaces->objects, &region, (struct container){ 0 });
	free(path);
}

const struct task_space *spaces_add(struct spaces *spaces, pid_t pid)
{
	struct task_space *space = latest_of(spaces, pid);
	struct buffer maps = { 0 };
	struct region region;

	if (space)
		return space;
	space = begin_space(spaces, pid, pid_living_thread(pid), 0);
	file_read(PATH_OF("/proc/%d/maps", space->root), &maps);
	for (struct span rest = buffer_span(&maps); proc_maps_next(&rest, &region);)
		add_region(spaces, space, region);
	buffer_release(&maps);
	return space;
}

bool spaces_follow(struct spaces *spaces, const struct target *target, struct error *error)
{
	struct perf_event_attr wanted = {
		.task = 1, .mmap = 1, .comm = 1, .comm_exec = 1, .clockid = CLOCK_BOOTTIME
	};
	int cpus = get_nprocs_conf();

	spaces->rings = alloc_zeroed((size_t)cpus, sizeof(*spaces->rings));
	for (int cpu = 0; cpu < cpus; cpu++) {
		if (ring_open(&spaces->rings[spaces->ring_count], wanted, -1, cpu, RING_PAGES))
			spaces->ring_count++;
		else if (errno != ENODEV) /* It is offline. */
			return error_set(error, "cannot follow what processes map: %s",
					 strerror(errno));
	}

	struct pids pids = target_processes(target);

	for (size_t i = 0; i < pids.count; i++)
		spaces_add(spaces, pids.items[i]);
	pids_release(&pids);
	return true;
}

static void apply(struct spaces *spaces, const struct task_event *event)
{
	/* Every body but that of a loss starts with the pid; that of a fork goes on with its
	 * parent's. */
	struct cursor body = cursor_over(event->body), ids = body;
	pid_t pid = (pid_t)take_u32(&ids);
	struct task_space *space =
		latest_of(spaces, event->type == PERF_RECORD_FORK ? (pid_t)take_u32(&ids) : pid);

	if (event->type == PERF_RECORD_LOST)
		spaces->incomplete = true;
	else if (space && event->type == PERF_RECORD_FORK && space->pid != pid)
		begin_space(spaces, pid, space->root, event->time)->space =
			space_hold(space->space);
	else if (space && event->type == PERF_RECORD_COMM &&
		 event->misc & PERF_RECORD_MISC_COMM_EXEC)
		begin_space(spaces, pid, space->root, event->time);
	else if (space && event->type == PERF_RECORD_MMAP)
		add_region(spaces, space, region_take(&body, event->type, event->misc));
}

static int compare_times(const void *a, const void *b)
{
	return ORDER(((const struct task_event *)a)->time, ((const struct task_event *)b)->time);
}

static void drain_rings(struct spaces *spaces)
{
	struct buffer storage = { 0 };
	struct task_event event;

	for (size_t i = 0; i < spaces->ring_count; i++) {
		while (ring_take(&spaces->rings[i], &event, &storage)) {
			event.body.ptr = alloc_string(event.body);
			LIST_ADD(spaces->queue, event);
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
	if (!spaces->queue.count)
		return;
	LIST_SORT(spaces->queue, compare_times);
	for (; done < spaces->queue.count && spaces->queue.items[done].time <= horizon; done++) {
		apply(spaces, &spaces->queue.items[done]);
		free((char *)spaces->queue.items[done].body.ptr);
	}
	spaces->queue.count -= done;
	memmove(spaces->queue.items, spaces->queue.items + done,
		spaces->queue.count * sizeof(*spaces->queue.items));
}

const struct task_space *spaces_find(const struct spaces *spaces, pid_t pid, uint64_t time)
{
	const struct task_space *space = latest_of(spaces, pid);

	while (space && space->began > time)
		space = space->earlier;
	return space;
}

void spaces_frames(struct spaces *spaces, struct profile *profile, const struct task_space *space,
		   uint64_t address, struct path *frames)
{
	struct code_site *site = walker_search(&spaces->walker, &space->space, address,
					       spaces->inlines ? FROM_UNWINDING : FROM_CHAIN);

	frames->depth = 0;
	spaces->namer.frames.profile = profile;
	site_namer_add(&spaces->namer, &site, 1, false, frames);
}

void spaces_explain(struct spaces *spaces, struct report *report)
{
	if (!spaces->objects)
		return;
	objects_take_counts(spaces->objects, &spaces->namer.counts);
	objects_report(spaces->objects, report);
}

void spaces_release(struct spaces *spaces)
{
	for (size_t i = 0; i < spaces->latest.count; i++) {
		for (struct task_space **latest = spaces->latest.items[i], *space;
		     (space = *latest);) {
			*latest = space->earlier;
			maps_drop(space->space.maps);
			free(space);
		}
	}
	for (size_t i = 0; i < spaces->ring_count; i++)
		ring_close(&spaces->rings[i]);
	for (size_t i = 0; i < spaces->queue.count; i++)
		free((char *)spaces->queue.items[i].body.ptr);
	if (spaces->objects)
		objects_free(spaces->objects);
	walker_close(&spaces->walker);
	site_namer_release(&spaces->namer);
	dict_release(&spaces->latest);
	free(spaces->rings);
	free(spaces->queue.items);
}
