/* user.h - acts with the rights of a target's user. record does so whenever it writes, removes or
 * runs something for a target, so no link or swapped folder leads where that user could not go. */
#ifndef RECORD_SOURCES_RUNTIMES_USER_H
#define RECORD_SOURCES_RUNTIMES_USER_H

#include "common/io/process.h"

enum {
	USER_MOST_GROUPS = 64,
	USER_CANNOT_RUN = 126, /* The exit status where the profiler cannot be run. */
};

struct user {
	uid_t uid;
	gid_t gid, groups[USER_MOST_GROUPS];
	size_t group_count;
};

/* The effective ids of a process. Fails if it has gone. */
bool user_of(struct user *user, pid_t pid);

/* The calling thread has that user's rights until user_resume(). Fails, and changes nothing, if
 * that is another user and we are not root. Calls do not nest. */
bool user_assume(const struct user *user);
void user_resume(void);

/* As process_start(), for a profiler that reads that user's processes. Of root's powers it keeps
 * only CAP_SYS_PTRACE, without which Yama, or a daemon that has changed its uid, would bar it. */
bool user_start_profiler(pid_t *pid, const struct user *user, const char *const argv[],
			 struct process_setup setup, struct error *error);

#endif
