#include "record/sources/runtimes/steward.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "record/sources/backend.h"
#include "record/system/cleanup-process.h"

enum { LOOK_MS = 10 };

/* Answers record until it says to end, which is by a signal. Returns false if it has gone. */
static bool converse(const struct plan *plan)
{
	const struct steward *steward = plan->backend->steward;
	struct pollfd waits[2] = { { .fd = STDIN_FILENO, .events = POLLIN }, { .events = POLLIN } };
	char request[64];
	sigset_t ends;

	sigemptyset(&ends);
	sigaddset(&ends, SIGINT);
	sigaddset(&ends, SIGTERM);
	waits[1].fd = signalfd(-1, &ends, SFD_CLOEXEC);
	for (;;) {
		poll(waits, COUNT_OF(waits), steward->look ? LOOK_MS : -1);
		if (waits[0].revents && read(STDIN_FILENO, request, sizeof(request)) <= 0)
			return false;
		if (waits[0].revents)
			send(STDIN_FILENO, "ack\n", strlen("ack\n"), MSG_NOSIGNAL);
		if (waits[1].revents)
			return true;
		if (steward->look)
			steward->look(plan);
	}
}

static _Noreturn void serve(const struct plan *plan, struct process_setup setup)
{
	const struct steward *steward = plan->backend->steward;
	struct error error = ERROR_INIT, later;

	cleanup_process_detach("record-steward");
	dup2(setup.in, STDIN_FILENO);
	dup2(setup.out, STDOUT_FILENO);
	dup2(setup.err, STDERR_FILENO);
	closefrom(STDERR_FILENO + 1);

	bool begun = steward->begin(plan, &error);
	bool ok = steward->end(plan, begun && !converse(plan), begun ? &error : &later) && begun;

	if (!ok)
		dprintf(STDERR_FILENO, "%s\n", error.text);
	_exit(!ok);
}

bool steward_start(pid_t *pid, const struct plan *plan, struct process_setup setup,
		   struct error *error)
{
	if ((*pid = fork()) == 0)
		serve(plan, setup);
	return *pid > 0 || error_set(error, "cannot start a process: %s", strerror(errno));
}

static weight_t divided(weight_t weight, weight_t divisor)
{
	return weight_of((uint64_t)((weight + divisor / 2) / divisor));
}

static bool divide_stack(void *divisor, struct stack *stack)
{
	stack->weight = divided(stack->weight, *(const weight_t *)divisor);
	return stack->weight > 0;
}

bool steward_load(const struct plan *plan, struct outcome *outcome, weight_t divisor,
		  struct profile *profile, struct error *error)
{
	struct samples *samples = &profile->samples;

	outcome->silence = plan->backend->steward->silence;
	profile->wants &= ~WANTS_ALL_METRICS;
	if (lseek(outcome->capture, 0, SEEK_END) == 0)
		return profile_seal(profile, error);
	if (!outcome_load(outcome, &plan->reading, profile, error))
		return false;
	profile_filter(profile, divide_stack, &divisor);
	for (size_t i = 0; i < samples->count; i++)
		samples->items[i].weight = divided(samples->items[i].weight, divisor);
	return true;
}
