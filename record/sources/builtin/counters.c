#include "record/sources/builtin/counters.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "record/system/file.h"
#include "record/system/machine.h"

#define MIB ((size_t)1 << 20)
#define SMALLEST_RING (MIB / 8) /* It holds the largest record. */
/* While the kernel fills a new ring with zeroes, nothing else may get that CPU. */
#define LARGEST_RING (64 * MIB)
#define ALL_RINGS (512 * MIB)

enum { MOST_LISTINGS = 4 };

static void add_cpu(struct counters *counters, uint64_t cpu)
{
	LIST_ADD(counters->rings, (struct cpu_ring){ .cpu = (int)cpu, .fd = -1 });
}

/* The list reads "0-3,8". Without /sys, the CPUs that we may run on have to do. */
static void list_cpus(struct counters *counters)
{
	struct buffer online = { 0 };
	uint64_t first, last;
	cpu_set_t allowed;

	file_read("/sys/devices/system/cpu/online", &online);
	for (struct span rest = buffer_span(&online); rest.len;) {
		struct span range = span_split(&rest, span_has(rest, ',') ? ',' : '\n');

		if (!span_to_decimal(span_split(&range, '-'), &first))
			continue;
		for (last = span_to_decimal(range, &last) ? last : first; first <= last; first++)
			add_cpu(counters, first);
	}
	if (!counters->rings.count && sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
		for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
			if (CPU_ISSET(cpu, &allowed))
				add_cpu(counters, cpu);
	buffer_release(&online);
}

/* A sample takes the whole size of its copy, however shallow the stack. A ring holds an eighth of a
 * second of a clock's samples, or 8,192 other events, unless that is too much memory. */
static size_t ring_size(const struct plan *plan, size_t cpus)
{
	size_t memory = (size_t)get_phys_pages() * (size_t)getpagesize();
	size_t most = lesser(memory / 16, ALL_RINGS) / cpus;
	size_t sample = plan->stack_bytes ? RECORD_SIZE_MAX : 2048;
	size_t wanted = 0, size = 4 * SMALLEST_RING;

	for (size_t i = 0; i < plan->events.count; i++) {
		unsigned frequency = plan->events.items[i].frequency;

		wanted += sample * (frequency ? frequency / 8 : 8192);
	}
	while (2 * size <= lesser(most, LARGEST_RING) && size < wanted - wanted / 8)
		size *= 2;
	return size;
}

static void close_rings(struct counters *counters)
{
	for (size_t i = 0; i < counters->rings.count; i++) {
		ring_close(&counters->rings.items[i].ring);
		file_close(&counters->rings.items[i].fd);
	}
}

/* Each belongs to an idle event of our own, and so outlasts any thread of the target. */
static bool try_rings(struct counters *counters, size_t size)
{
	struct perf_event_attr owner = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = 1,
		.exclude_kernel = 1,
		.watermark = 1,
		.wakeup_watermark = (uint32_t)lesser(size / 4, 16 * MIB),
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};

	for (size_t i = 0; i < counters->rings.count; i++) {
		struct cpu_ring *ring = &counters->rings.items[i];

		ring->fd = machine_open_event(&owner, 0, ring->cpu);
		if (ring->fd < 0 || !ring_map(&ring->ring, ring->fd, size / (size_t)getpagesize()))
			return false;
	}
	return true;
}

static bool explain(const char *event, pid_t thread, struct error *error)
{
	if (errno == EMFILE)
		return error_set(
			error,
			"it takes a descriptor for each event, thread and CPU: raise `ulimit -n`");
	if ((errno == EACCES || errno == EPERM) && thread > 0)
		return error_set(error,
				 "this user may not watch process %d: run as root, or as its owner",
				 thread);
	return error_set(error, "the kernel refuses the event '%s' (%s): try --backend perf", event,
			 strerror(errno));
}

/* How much this user may still lock depends on all their processes, so we find it by trial. */
static bool open_rings(struct counters *counters, const struct plan *plan, struct error *error)
{
	list_cpus(counters);
	for (size_t size = ring_size(plan, counters->rings.count); size >= SMALLEST_RING;
	     size /= 2) {
		if (try_rings(counters, size))
			return true;
		if (errno != EPERM && errno != ENOMEM)
			return explain("dummy", 0, error);
		close_rings(counters);
	}
	return error_set(error,
			 "this user may not lock enough memory: raise `ulimit -l`, or run as root");
}

/* Whose events to count. */
struct subject {
	pid_t thread; /* -1 for all. */
	int cgroup; /* -1 for any. */
	bool is_machine; /* For the events that are wanted of more than the target. */
};

static int open_event(struct perf_event_attr *attr, struct subject subject, int cpu)
{
	if (subject.cgroup >= 0)
		return machine_open_cgroup_event(attr, subject.cgroup, cpu);
	return machine_open_event(attr, subject.thread, cpu);
}

static bool open_counter(struct counters *counters, struct event_table *table, size_t event,
			 struct subject subject, const struct cpu_ring *ring)
{
	struct perf_event_attr attr = table->specs.items[event].attr;
	const char *filter = table->wanted.items[event]->filter;
	uint64_t id;
	int fd;

	/* A thread that is born while its parent's counter is being turned on may get one that
	 * stays off, and may later trade it with its parent. So these count at once, but into no
	 * ring yet. */
	bool awaits_ring = attr.inherit && !attr.enable_on_exec;

	attr.disabled &= !awaits_ring;
	attr.read_format = FORMAT_LOST;
	if ((fd = open_event(&attr, subject, ring->cpu)) < 0 && errno == EINVAL) {
		attr.read_format = 0;
		fd = open_event(&attr, subject, ring->cpu);
	}
	if (fd < 0)
		return errno == ESRCH; /* It has exited meanwhile. */
	LIST_ADD(counters->open, (struct open_counter){ fd, event, attr.enable_on_exec,
							awaits_ring ? ring->fd : -1 });
	if (ioctl(fd, PERF_EVENT_IOC_ID, &id) != 0)
		return false;
	event_specs_add_id(&table->specs, event, id);
	return (awaits_ring || ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) == 0) &&
	       (!*filter || ioctl(fd, PERF_EVENT_IOC_SET_FILTER, filter) == 0);
}

static bool open_subject(struct counters *counters, struct event_table *table,
			 struct subject subject, struct error *error)
{
	for (size_t event = 0; event < table->specs.count; event++)
		for (size_t i = 0; i < counters->rings.count; i++)
			if (table->wanted.items[event]->of_machine == subject.is_machine &&
			    !open_counter(counters, table, event, subject,
					  &counters->rings.items[i]))
				return explain(table->specs.items[event].name, subject.thread,
					       error);
	return true;
}

static bool open_cgroup(struct counters *counters, struct event_table *table, const char *path,
			struct error *error)
{
	struct subject subject = { -1, open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), false };
	bool ok = subject.cgroup >= 0 && open_subject(counters, table, subject, error);

	if (!ok && (subject.cgroup < 0 || errno == EBADF || errno == ENOENT))
		error_set(error,
			  "the kernel cannot tell the events of '%s' from others: give a group of "
			  "cgroup v2, or of the perf_event hierarchy",
			  path);
	file_close(&subject.cgroup);
	return ok;
}

/* Opens the threads that are not among `known`, and adds them. */
static bool open_new_threads(struct counters *counters, struct event_table *table,
			     const struct target *target, struct dict *known, struct error *error)
{
	struct pids processes = target_processes(target);
	bool ok = true;

	for (size_t i = 0; ok && i < processes.count; i++) {
		struct pids threads = pids_of_threads(processes.items[i]);

		for (size_t j = 0; ok && j < threads.count; j++) {
			bool *opened = dict_add(known, DICT_KEY(threads.items[j]), sizeof(*opened));

			/* A descendant may have become another user's. */
			ok = *opened ||
			     open_subject(counters, table,
					  (struct subject){ threads.items[j], -1, false }, error) ||
			     (i >= target->named && errno == EACCES);
			*opened = true;
		}
		pids_release(&threads);
	}
	pids_release(&processes);
	return ok;
}

/* A thread that starts before its parent is opened inherits nothing, so they are listed again until
 * none is new. In a target that never stops making them, the later ones have inherited. */
static bool open_threads(struct counters *counters, struct event_table *table,
			 const struct target *target, struct error *error)
{
	struct dict known = { 0 };
	bool ok = open_new_threads(counters, table, target, &known, error);

	for (size_t listing = 1, before = 0; ok && listing < MOST_LISTINGS && known.count > before;
	     listing++) {
		before = known.count;
		ok = open_new_threads(counters, table, target, &known, error);
		counters->may_overlap |= known.count > before;
	}
	dict_release(&known);
	return ok;
}

bool counters_open(struct counters *counters, struct event_table *table, const struct plan *plan,
		   struct error *error)
{
	const struct target *target = plan->target;

	if (getrlimit(RLIMIT_NOFILE, &counters->descriptors) == 0)
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ counters->descriptors.rlim_max,
							   counters->descriptors.rlim_max });
	if (!open_rings(counters, plan, error) ||
	    !open_subject(counters, table, (struct subject){ -1, -1, true }, error))
		return false;
	if (target->cgroup)
		return open_cgroup(counters, table, target->cgroup, error);
	if (target->all || target->is_command)
		return open_subject(
			counters, table,
			(struct subject){ target->all ? -1 : target->launch.pid, -1, false },
			error);
	return open_threads(counters, table, target, error);
}

void counters_switch(const struct counters *counters, bool on)
{
	for (size_t i = 0; i < counters->open.count; i++) {
		const struct open_counter *counter = &counters->open.items[i];

		if (!on)
			ioctl(counter->fd, PERF_EVENT_IOC_DISABLE, 0);
		else if (counter->awaited_ring >= 0)
			ioctl(counter->fd, PERF_EVENT_IOC_SET_OUTPUT, counter->awaited_ring);
		else if (!counter->awaits_exec)
			ioctl(counter->fd, PERF_EVENT_IOC_ENABLE, 0);
	}
}

struct event_total counters_read(const struct counters *counters, size_t event)
{
	struct event_total sum = { 0 };

	for (size_t i = 0; i < counters->open.count; i++) {
		struct event_total total = { 0 };

		if (counters->open.items[i].event != event ||
		    read(counters->open.items[i].fd, &total, sizeof(total)) < 0)
			continue;
		sum.count += total.count;
		sum.lost += total.lost;
	}
	return sum;
}

void counters_close(struct counters *counters)
{
	for (size_t i = 0; i < counters->open.count; i++)
		close(counters->open.items[i].fd);
	close_rings(counters);
	free(counters->open.items);
	free(counters->rings.items);
	/* The command of a later run must not inherit the higher limit. */
	if (counters->descriptors.rlim_max)
		setrlimit(RLIMIT_NOFILE, &counters->descriptors);
}
