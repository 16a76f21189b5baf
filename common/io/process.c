#include "common/io/process.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void set_attributes(posix_spawnattr_t *attributes, bool own_group)
{
	short flags = POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK;
	sigset_t signals;

	posix_spawnattr_init(attributes);
	sigemptyset(&signals);
	posix_spawnattr_setsigmask(attributes, &signals);
	sigfillset(&signals);
	posix_spawnattr_setsigdefault(attributes, &signals);
	if (own_group)
		flags |= POSIX_SPAWN_SETPGROUP;
	posix_spawnattr_setflags(attributes, flags);
}

bool process_start(pid_t *pid, const char *const argv[], struct process_setup setup,
		   struct error *error)
{
	const int sources[] = { setup.in, setup.out, setup.err };
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;

	set_attributes(&attributes, setup.own_group);
	posix_spawn_file_actions_init(&actions);
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (sources[fd] != fd)
			posix_spawn_file_actions_adddup2(&actions, sources[fd], fd);

	int cause = posix_spawnp(pid, argv[0], &actions, &attributes, (char *const *)argv, environ);

	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	if (cause)
		error_set(error, "cannot run %s (%s)", argv[0], strerror(cause));
	errno = cause;
	return !cause;
}

int process_wait(pid_t pid)
{
	int status;

	while (waitpid(pid, &status, 0) < 0)
		if (errno != EINTR)
			return EXIT_FAILURE;
	return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
