#include "flamegraph/terminal/rescue.h"

#include <signal.h>
#include <termios.h>
#include <unistd.h>

#include "common/base/error.h"

static const int fatal_signals[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGILL,	   SIGTRAP, SIGABRT,
				     SIGBUS,  SIGFPE,  SIGUSR1, SIGSEGV,   SIGUSR2, SIGPIPE,
				     SIGALRM, SIGTERM, SIGXCPU, SIGVTALRM, SIGXFSZ, SIGSYS };

static struct {
	int tty;
	struct termios modes;
	struct span farewell;
	struct sigaction actions[COUNT_OF(fatal_signals)];
} saved;

/* Safe in a signal handler, which endwin() is not. */
static void restore(void)
{
	if (write(saved.tty, saved.farewell.ptr, saved.farewell.len) >= 0)
		tcsetattr(saved.tty, TCSAFLUSH, &saved.modes);
}

static void on_signal(int number)
{
	restore();
	raise(number);
}

void rescue_start(int tty)
{
	const struct sigaction once = { .sa_handler = on_signal, .sa_flags = SA_RESETHAND };

	saved.tty = tty;
	saved.farewell = SPAN("");
	tcgetattr(tty, &saved.modes);
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
		sigaction(fatal_signals[i], NULL, &saved.actions[i]);
		if (saved.actions[i].sa_handler != SIG_IGN)
			sigaction(fatal_signals[i], &once, NULL);
	}
	before_dying = restore;
}

void rescue_set_farewell(struct span farewell)
{
	saved.farewell = farewell;
}

void rescue_end(void)
{
	before_dying = NULL;
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
		sigaction(fatal_signals[i], &saved.actions[i], NULL);
}
