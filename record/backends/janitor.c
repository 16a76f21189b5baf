#include "record/backends/janitor.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/io/process.h"
#include "record/backends/uprobes.h"
#include "record/runtimes/runtime.h"
#include "record/system/file.h"
#include "record/system/watch.h"

enum { GRACE_MS = 60000 };

/* Returns a watch on the tracer, once record has let go of the lifeline. */
static struct watch stand_by(int lifeline, pid_t parent)
{
	struct pollfd waits[2] = { { .fd = lifeline, .events = POLLIN }, { .events = POLLIN } };
	struct signalfd_siginfo received;
	sigset_t keys;
	pid_t tracer;
	struct watch watch = { 0 };

	sigemptyset(&keys);
	sigaddset(&keys, SIGINT);
	sigaddset(&keys, SIGQUIT);
	sigaddset(&keys, SIGTSTP);
	waits[1].fd = signalfd(-1, &keys, 0);
	for (;;) {
		poll(waits, COUNT_OF(waits), -1);
		if (waits[0].revents && read(lifeline, &tracer, sizeof(tracer)) <= 0)
			return watch;
		if (waits[0].revents)
			watch = watch_of(tracer);
		if (waits[1].revents && read(waits[1].fd, &received, sizeof(received)) > 0)
			kill(parent, SIGINT);
	}
}

static _Noreturn void serve(int lifeline, pid_t parent, const struct command_line *uprobes)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	prctl(PR_SET_NAME, JANITOR_NAME);
	dup2(lifeline, STDIN_FILENO);
	close(STDOUT_FILENO);
	closefrom(STDERR_FILENO + 1);
	watch_stop(stand_by(STDIN_FILENO, parent), SIGTERM, GRACE_MS);
	uprobes_remove(uprobes);
	runtime_sweep();
	_exit(0);
}

bool janitor_start(struct janitor *janitor, const struct command_line *uprobes, struct error *error)
{
	pid_t parent = getpid();
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
	    (janitor->pid = fork()) < 0)
		return error_set(error, "cannot start a process: %s", strerror(errno));
	if (janitor->pid == 0)
		serve(ends[1], parent, uprobes);
	setpgid(janitor->pid, janitor->pid);
	close(ends[1]);
	janitor->lifeline = ends[0];
	return true;
}

void janitor_guard(const struct janitor *janitor, pid_t tracer)
{
	send(janitor->lifeline, &tracer, sizeof(tracer), MSG_NOSIGNAL);
}

void janitor_end(struct janitor *janitor)
{
	file_close(&janitor->lifeline);
	process_wait(janitor->pid);
}
