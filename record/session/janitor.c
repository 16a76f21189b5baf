#include "record/session/janitor.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "record/sources/uprobes.h"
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

struct orders {
	pid_t parent;
	const struct command_line *uprobes;
};

static void serve(const void *context)
{
	const struct orders *orders = context;

	watch_stop(stand_by(STDIN_FILENO, orders->parent), SIGTERM, GRACE_MS);
	uprobes_remove(orders->uprobes);
}

bool janitor_start(struct survivor *janitor, const struct command_line *uprobes,
		   struct error *error)
{
	return survivor_start(janitor, JANITOR_NAME, serve, &(struct orders){ getpid(), uprobes },
			      error);
}

void janitor_guard(const struct survivor *janitor, pid_t tracer)
{
	send(janitor->lifeline, &tracer, sizeof(tracer), MSG_NOSIGNAL);
}
