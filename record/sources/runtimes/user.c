#include "record/sources/runtimes/user.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "common/system/linux.h"
#include "record/system/command.h"
#include "record/system/pids.h"

/* What to return to, while another user's rights are assumed. */
static struct user own;
static bool is_assumed;

/* "Uid:" and "Gid:" give the real id first. */
static uint32_t effective_id(struct span ids)
{
	uint64_t id = UINT32_MAX;

	span_take_word(&ids);
	span_to_decimal(span_take_word(&ids), &id);
	return (uint32_t)id;
}

bool user_of(struct user *user, pid_t pid)
{
	struct buffer status = { 0 };
	uint64_t group;

	*user = (struct user){ 0 };
	for (struct span groups = pid_status_text(pid, "Groups", &status);
	     user->group_count < USER_MOST_GROUPS &&
	     span_to_decimal(span_take_word(&groups), &group);)
		user->groups[user->group_count++] = (gid_t)group;
	user->gid = effective_id(pid_status_text(pid, "Gid", &status));
	user->uid = effective_id(pid_status_text(pid, "Uid", &status));
	buffer_release(&status);
	return user->uid != (uid_t)-1 && user->gid != (gid_t)-1;
}

static bool set_groups(const struct user *user)
{
	return linux_set_thread_groups(user->gid, user->groups, user->group_count);
}

static bool is_ourselves(const struct user *user)
{
	return user->uid == geteuid() && (user->gid == getegid() || geteuid() != 0);
}

/* The real uid stays ours, so that the user can neither stop nor trace us. */
bool user_assume(const struct user *user)
{
	if (is_ourselves(user))
		return true;
	if (geteuid() != 0)
		return false;

	int count = getgroups(USER_MOST_GROUPS, own.groups);

	own.gid = getegid();
	own.group_count = count > 0 ? (size_t)count : 0;
	is_assumed = true;
	if (set_groups(user) && linux_set_thread_uid(user->uid))
		return true;
	user_resume();
	return false;
}

void user_resume(void)
{
	if (is_assumed && linux_set_thread_uid(0))
		set_groups(&own);
	is_assumed = false;
}

/* In a container root may lack the capability; the profiler then does without. */
static bool become_for_good(const struct user *user)
{
	prctl(PR_SET_KEEPCAPS, 1);
	if (!set_groups(user) || setresgid(user->gid, user->gid, user->gid) != 0 ||
	    setresuid(user->uid, user->uid, user->uid) != 0)
		return false;
	linux_keep_only_capability(CAP_SYS_PTRACE);
	return true;
}

/* The program is opened first, as it may lie in a folder of root's alone. */
static _Noreturn void run_as(const struct user *user, const char *const argv[],
			     struct process_setup setup)
{
	char *path = command_find(argv[0]);
	sigset_t none;

	dup2(setup.in, STDIN_FILENO);
	dup2(setup.out, STDOUT_FILENO);
	dup2(setup.err, STDERR_FILENO);
	signal(SIGINT, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);

	int program = path ? open(path, O_PATH) : -1;

	if (become_for_good(user))
		fexecve(program, (char *const *)argv, environ);
	dprintf(STDERR_FILENO, "cannot run %s as the target's user: %s\n", argv[0],
		strerror(errno));
	_exit(USER_CANNOT_RUN);
}

bool user_start_profiler(pid_t *pid, const struct user *user, const char *const argv[],
			 struct process_setup setup, struct error *error)
{
	if (geteuid() != 0 || user->uid == 0)
		return process_start(pid, argv, setup, error);
	if ((*pid = fork()) == 0)
		run_as(user, argv, setup);
	return *pid > 0 || error_set(error, "cannot start a process: %s", strerror(errno));
}
