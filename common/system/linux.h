/* linux.h - the calls to the kernel that some C library, or some kernel's headers, do not offer.
 * The rest of the code keeps to what glibc 2.28, musl and the headers of Linux 4.18 all have.
 * Failures are told by errno. */
#ifndef COMMON_SYSTEM_LINUX_H
#define COMMON_SYSTEM_LINUX_H

#include <linux/capability.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <sys/types.h>

/* Closes every descriptor from this one up. */
void linux_close_from(int first);

/* Opens a path as a process would whose root is that folder. ENOSYS before Linux 5.6. */
int linux_open_in_root(int root, const char *path, int flags);

/* perf_event_open(2), in no group and closed on exec. Fills in the size of `attr`. */
int linux_open_event(struct perf_event_attr *attr, pid_t pid, int cpu, unsigned long flags);

bool linux_has_capability(int capability);

/* Drops all others, and passes this one on to the next program. */
bool linux_keep_only_capability(int capability);

/* These change the effective ids of the calling thread alone, unlike the C library's. */
bool linux_set_thread_uid(uid_t uid);
bool linux_set_thread_groups(gid_t gid, const gid_t *groups, size_t count);

#endif
