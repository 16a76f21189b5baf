#include "record/system/machine.h"

#include <errno.h>
#include <linux/magic.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "common/system/linux.h"
#include "record/system/file.h"

#define TRACEFS "/sys/kernel/tracing"
#define TRACEFS_IN_DEBUGFS "/sys/kernel/debug/tracing"
#define MOUNT_TRACEFS "`mount -t tracefs nodev " TRACEFS "`"

/* The kernel gives the first pid namespace this fixed inode. */
#define FIRST_PID_NAMESPACE 0xeffffffcU

uint64_t machine_time(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * NANOSECONDS + (uint64_t)now.tv_nsec;
}

uint64_t machine_nanoseconds(struct timeval time)
{
	return (uint64_t)time.tv_sec * NANOSECONDS +
	       (uint64_t)time.tv_usec * NANOSECONDS_PER_MICROSECOND;
}

int machine_open_event(struct perf_event_attr *attr, pid_t pid, int cpu)
{
	return linux_open_event(attr, pid, cpu, 0);
}

int machine_open_cgroup_event(struct perf_event_attr *attr, int cgroup, int cpu)
{
	return linux_open_event(attr, cgroup, cpu, PERF_FLAG_PID_CGROUP);
}

void machine_give_priority(pid_t pid)
{
	if (sched_setscheduler(pid, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 }) != 0)
		setpriority(PRIO_PROCESS, (id_t)pid, PRIO_MIN);
}

static bool can_open(uint32_t type, uint64_t config, enum reach reach)
{
	struct perf_event_attr attr = {
		.type = type,
		.config = config,
		.disabled = 1,
		.exclude_kernel = reach == REACH_USER,
		.exclude_hv = reach == REACH_USER,
	};
	int fd = reach == REACH_MACHINE ? machine_open_event(&attr, -1, 0) :
					  machine_open_event(&attr, 0, -1);

	return fd >= 0 && close(fd) == 0;
}

bool machine_allows(enum reach reach, struct error *error)
{
	static const struct {
		const char *what;
		long most_paranoid;
	} needs[] = {
		[REACH_USER] = { "any profiling", 2 },
		[REACH_KERNEL] = { "kernel events and stacks", 1 },
		[REACH_MACHINE] = { "recording the whole machine", 0 },
	};
	long paranoid = machine_setting("perf_event_paranoid");

	if (can_open(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, reach))
		return true;
	if (errno != EACCES || paranoid <= needs[reach].most_paranoid)
		return error_set(error,
				 "the kernel refuses perf events (%s): in a container, add the "
				 "SYS_ADMIN capability or record from the host",
				 strerror(errno));
	return error_set(error,
			 "perf_event_paranoid is %ld, which forbids %s: run as root, or "
			 "`sysctl kernel.perf_event_paranoid=%ld`",
			 paranoid, needs[reach].what, needs[reach].most_paranoid);
}

bool machine_has_counters(void)
{
	return can_open(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, REACH_USER);
}

uint64_t machine_kernel_start(void)
{
	FILE *symbols = fopen("/proc/kallsyms", "re");
	uint64_t start = 0;
	char line[1024];

	while (symbols && fgets(line, sizeof(line), symbols)) {
		struct span rest = span_of(line);

		if (span_ends(rest, " " KERNEL_ANCHOR "\n") &&
		    span_to_hex(span_take_word(&rest), &start))
			break;
	}
	if (symbols)
		fclose(symbols);
	return start;
}

bool machine_shows_kernel_names(struct error *error)
{
	if (access("/proc/kallsyms", F_OK) != 0)
		return error_set(error,
				 "there is no /proc/kallsyms to name kernel frames: mount /proc");
	return machine_kernel_start() ||
	       error_set(error,
			 "kptr_restrict hides the names of kernel frames: run as "
			 "root, or `sysctl kernel.kptr_restrict=0%s`",
			 machine_setting("perf_event_paranoid") > 1 ?
				 " kernel.perf_event_paranoid=1" :
				 "");
}

bool machine_in_pid_namespace(void)
{
	struct stat status;

	return stat("/proc/self/ns/pid", &status) == 0 && status.st_ino != FIRST_PID_NAMESPACE;
}

long machine_setting(const char *name)
{
	return file_read_number(PATH_OF("/proc/sys/kernel/%s", name));
}

static bool is_tracefs(const char *path)
{
	struct statfs status;

	return statfs(path, &status) == 0 && status.f_type == TRACEFS_MAGIC;
}

const char *machine_tracefs(void)
{
	return !is_tracefs(TRACEFS) && is_tracefs(TRACEFS_IN_DEBUGFS) ? TRACEFS_IN_DEBUGFS :
									TRACEFS;
}

bool machine_has_tracefs(struct error *error)
{
	const char *path = machine_tracefs();

	if (!is_tracefs(path))
		return (linux_has_capability(CAP_SYS_ADMIN) && access(path, F_OK) == 0) ||
		       error_set(error, "tracefs is not mounted: as root, " MOUNT_TRACEFS);
	return access(PATH_OF("%s/events/sched/sched_switch/id", path), R_OK) == 0 ||
	       error_set(error, "tracefs (%s) is closed to this user: run as root", path);
}

bool machine_has_uprobes(struct error *error)
{
	return access("/sys/bus/event_source/devices/uprobe", F_OK) == 0 ||
	       error_set(error, "this kernel has no uprobes: it needs CONFIG_UPROBE_EVENTS");
}

bool machine_mount_tracefs(struct error *error)
{
	return is_tracefs(machine_tracefs()) || mount("nodev", TRACEFS, "tracefs", 0, NULL) == 0 ||
	       error_set(error, "tracefs is not mounted, and " MOUNT_TRACEFS " fails: %s",
			 strerror(errno));
}
