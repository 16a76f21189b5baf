#include "common/system/linux.h"

#include <dirent.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Calls this new have the same number on x86-64, aarch64 and nearly all others. */
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
#ifndef SYS_openat2
#define SYS_openat2 437
#endif
#define RESOLVE_IN_ROOT 0x10

void linux_close_from(int first)
{
	if (syscall(SYS_close_range, first, ~0U, 0) == 0)
		return;

	/* Before Linux 5.9. */
	DIR *open_files = opendir("/proc/self/fd");

	if (!open_files)
		return;
	for (const struct dirent *entry; (entry = readdir(open_files));) {
		int fd = (int)strtol(entry->d_name, NULL, 10);

		if (entry->d_name[0] != '.' && fd >= first && fd != dirfd(open_files))
			close(fd);
	}
	closedir(open_files);
}

int linux_open_in_root(int root, const char *path, int flags)
{
	const struct {
		uint64_t flags, mode, resolve;
	} how = { (unsigned)flags, 0, RESOLVE_IN_ROOT };
	int fd;

	do /* A rename anywhere on the machine can disturb the walk. */
		fd = (int)syscall(SYS_openat2, root, path, &how, sizeof(how));
	while (fd < 0 && errno == EAGAIN);
	return fd;
}

int linux_open_event(struct perf_event_attr *attr, pid_t pid, int cpu, unsigned long flags)
{
	attr->size = sizeof(*attr);
	return (int)syscall(SYS_perf_event_open, attr, pid, cpu, -1, flags | PERF_FLAG_FD_CLOEXEC);
}

bool linux_has_capability(int capability)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = { 0 };

	return syscall(SYS_capget, &header, sets) == 0 &&
	       (sets[CAP_TO_INDEX(capability)].effective & CAP_TO_MASK(capability));
}

bool linux_keep_only_capability(int capability)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = { 0 };
	const uint32_t mask = CAP_TO_MASK(capability);

	sets[CAP_TO_INDEX(capability)] = (struct __user_cap_data_struct){ mask, mask, mask };
	return syscall(SYS_capset, &header, sets) == 0 &&
	       prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, capability, 0, 0) == 0;
}

bool linux_set_thread_uid(uid_t uid)
{
	return syscall(SYS_setresuid, -1, uid, -1) == 0;
}

bool linux_set_thread_groups(gid_t gid, const gid_t *groups, size_t count)
{
	return syscall(SYS_setgroups, count, groups) == 0 &&
	       syscall(SYS_setresgid, -1, gid, -1) == 0;
}
