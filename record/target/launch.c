#include "record/target/launch.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/system/file.h"
#include "record/system/pids.h"
#include "record/system/watch.h"

enum { GRACE_MS = 5000 };

static _Noreturn void wait_and_exec(int gate, const char *const argv[],
				    const struct command_line *settings, bool divert)
{
	char go;
	int failure;

	prctl(PR_SET_NAME, LAUNCH_NAME);
	for (size_t i = 0; i < settings->count; i++)
		putenv((char *)settings->argv[i]);
	if (divert)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	if (read(gate, &go, 1) != 1)
		_exit(0);
	execvp(argv[0], (char *const *)argv);
	failure = errno;
	send(gate, &failure, sizeof(failure), MSG_NOSIGNAL);
	_exit(0);
}

bool launch_prepare(struct launch *launch, const char *const argv[],
		    const struct command_line *settings, bool divert, struct error *error)
{
	int gate[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate) != 0 || (pid = fork()) < 0)
		return error_set(error, "cannot start a process: %s", strerror(errno));
	if (pid == 0) {
		close(gate[0]);
		wait_and_exec(gate[1], argv, settings, divert);
	}
	close(gate[1]);
	*launch = (struct launch){ .name = argv[0], .pid = pid, .gate = gate[0] };
	return true;
}

bool launch_go(struct launch *launch, struct error *error)
{
	int failure = 0;

	send(launch->gate, "", 1, MSG_NOSIGNAL);
	recv(launch->gate, &failure, sizeof(failure), MSG_WAITALL);
	file_close(&launch->gate);
	return !failure || error_set(error, "cannot run '%s': %s", launch->name, strerror(failure));
}

bool launch_is_running(const struct launch *launch)
{
	siginfo_t ended = { 0 };

	return waitid(P_PID, (id_t)launch->pid, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
	       !ended.si_pid;
}

void launch_await(const struct launch *launch)
{
	if (pid_state(launch->pid) != 'T')
		watch_await(watch_of(launch->pid), GRACE_MS);
}

bool launch_end(struct launch *launch, struct error *error)
{
	pid_t pid = launch->pid;
	int status;

	if (!pid)
		return true;
	launch->pid = 0;
	file_close(&launch->gate);
	if (wait4(pid, &status, WNOHANG, &launch->usage) != pid) {
		watch_stop_family(pid, GRACE_MS);
		kill(pid, SIGKILL); /* Without /proc, it cannot be watched. */
		waitpid(pid, NULL, 0);
		return true;
	}
	if (WIFSIGNALED(status))
		return WTERMSIG(status) == SIGINT ||
		       error_set(error, "'%s' was killed by a signal: %s", launch->name,
				 strsignal(WTERMSIG(status)));
	return WEXITSTATUS(status) == 0 ||
	       error_set(error, "'%s' failed (exit status %d)", launch->name, WEXITSTATUS(status));
}
