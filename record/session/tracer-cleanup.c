#include "record/session/tracer-cleanup.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "formats/perf/sample.h"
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

bool tracer_cleanup_start(struct cleanup_process *cleanup, const struct command_line *uprobes,
			  struct error *error)
{
	return cleanup_process_start(cleanup, TRACER_CLEANUP_NAME, serve,
				     &(struct orders){ getpid(), uprobes }, error);
}

void tracer_cleanup_guard(const struct cleanup_process *cleanup, pid_t tracer)
{
	send(cleanup->lifeline, &tracer, sizeof(tracer), MSG_NOSIGNAL);
}
