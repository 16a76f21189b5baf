#include "record/system/cleanup-process.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/io/process.h"
#include "common/system/linux.h"

void cleanup_process_detach(const char *name)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	setpgid(0, 0);
	prctl(PR_SET_NAME, name);
}

bool cleanup_process_start(struct cleanup_process *process, const char *name,
			   void (*serve)(const void *context), const void *context,
			   struct error *error)
{
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 || (pid = fork()) < 0)
		return error_set(error, "cannot start a process: %s", strerror(errno));
	if (pid == 0) {
		cleanup_process_detach(name);
		dup2(ends[1], STDIN_FILENO);
		close(STDOUT_FILENO);
		linux_close_from(STDERR_FILENO + 1);
		serve(context);
		_exit(0);
	}
	setpgid(pid, pid); /* Here too, as the group may be used before the child has run. */
	close(ends[1]);
	*process = (struct cleanup_process){ pid, ends[0] };
	return true;
}

void cleanup_process_end(struct cleanup_process *process)
{
	if (!process->pid)
		return;
	close(process->lifeline);
	process_wait(process->pid);
	*process = (struct cleanup_process){ 0 };
}
