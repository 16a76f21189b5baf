/* machine.h - what the kernel lets this user do. A refusal names its cause and the cure. */
#ifndef RECORD_SYSTEM_MACHINE_H
#define RECORD_SYSTEM_MACHINE_H

#include <linux/perf_event.h>
#include <stdint.h>
#include <sys/time.h>
#include <sys/types.h>
#include <time.h>

#include "common/base/error.h"

/* How far a tracer needs to see. */
enum reach { REACH_USER, REACH_KERNEL, REACH_MACHINE };

#define NANOSECONDS ((uint64_t)1000000000) /* In a second. */
#define NANOSECONDS_PER_MICROSECOND 1000

uint64_t machine_time(clockid_t clock);
uint64_t machine_nanoseconds(struct timeval time);

/* perf_event_open(), closed on exec. */
int machine_open_event(struct perf_event_attr *attr, pid_t pid, int cpu);

/* The same for the tasks of a control group, whose folder is open. */
int machine_open_cgroup_event(struct perf_event_attr *attr, int cgroup, int cpu);

/* Lets a process, or with 0 this thread, run before any ordinary one, as far as this user may. */
void machine_give_priority(pid_t pid);

bool machine_allows(enum reach reach, struct error *error);
bool machine_has_counters(void);
bool machine_shows_kernel_names(struct error *error);
bool machine_in_pid_namespace(void);

/* Where a symbol at the start of the kernel's code lies; 0 if that is hidden. */
#define KERNEL_ANCHOR "_stext"
uint64_t machine_kernel_start(void);

/* A number from /proc/sys/kernel, or 0. */
long machine_setting(const char *name);

/* Where tracefs is mounted, or would be. */
const char *machine_tracefs(void);

/* Whether tracefs is, or can be made, usable. */
bool machine_has_tracefs(struct error *error);
bool machine_has_uprobes(struct error *error);

/* Mounts tracefs if it is not there yet, as perf itself would. */
bool machine_mount_tracefs(struct error *error);

#endif
