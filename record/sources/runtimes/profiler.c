#include "record/sources/runtimes/profiler.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/system/linux.h"
#include "record/system/cleanup-process.h"

#define REMARK "remark: " /* Tells our lines in the log from the profiler's own. */

/* Answers record until it says to end, which is by a signal. Returns false if it has gone. */
static bool converse(const struct plan *plan)
{
	const struct profiler *profiler = plan->backend->profiler;
	struct pollfd waits[2] = { { .fd = STDIN_FILENO, .events = POLLIN }, { .events = POLLIN } };
	char request[64];
	sigset_t ends;

	sigemptyset(&ends);
	sigaddset(&ends, SIGINT);
	sigaddset(&ends, SIGTERM);
	waits[1].fd = signalfd(-1, &ends, SFD_CLOEXEC);
	for (;;) {
		poll(waits, COUNT_OF(waits), profiler->look_ms);
		if (waits[0].revents && read(STDIN_FILENO, request, sizeof(request)) <= 0)
			return false;
		if (waits[0].revents)
			send(STDIN_FILENO, "ack\n", strlen("ack\n"), MSG_NOSIGNAL);
		if (waits[1].revents)
			return true;
		profiler->look(plan);
	}
}

static _Noreturn void serve(const struct plan *plan, struct process_setup setup)
{
	const struct profiler *profiler = plan->backend->profiler;
	struct error error = ERROR_INIT, later;

	cleanup_process_detach("record-profiler");
	dup2(setup.in, STDIN_FILENO);
	dup2(setup.out, STDOUT_FILENO);
	dup2(setup.err, STDERR_FILENO);
	linux_close_from(STDERR_FILENO + 1);

	bool begun = profiler->begin(plan, &error);
	bool ok = profiler->end(plan, begun && !converse(plan), begun ? &error : &later) && begun;

	if (!ok)
		dprintf(STDERR_FILENO, "%s\n", error.text);
	_exit(!ok);
}

bool profiler_start(pid_t *pid, const struct plan *plan, struct process_setup setup,
		    struct error *error)
{
	if ((*pid = fork()) == 0)
		serve(plan, setup);
	return *pid > 0 || error_set(error, "cannot start a process: %s", strerror(errno));
}

void profiler_remark(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	dprintf(STDERR_FILENO, REMARK);
	vdprintf(STDERR_FILENO, format, arguments);
	dprintf(STDERR_FILENO, "\n");
	va_end(arguments);
}

static void take_log(const struct plan *plan, struct outcome *outcome)
{
	outcome->silence = plan->backend->profiler->silence;
	for (struct span log = buffer_span(&outcome->log); log.len;) {
		struct span line = span_split(&log, '\n');

		if (span_strip_prefix(&line, REMARK))
			message("%.*s", (int)line.len, line.ptr);
	}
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

bool profiler_load_nothing(const struct plan *plan, struct outcome *outcome, struct view *view,
			   struct error *error)
{
	take_log(plan, outcome);
	return view_take(view, view->profile, error);
}

/* Rounding each stack's running sum keeps its samples from outweighing it. */
static void divide_samples(struct view *view, weight_t divisor)
{
	weight_t *sums = alloc_zeroed(view->count, sizeof(*sums));

	view_number_stacks(view);
	for (size_t i = 0; i < view->samples.count; i++) {
		struct sample *sample = &view->samples.items[i];
		weight_t *sum = &sums[sample->stack->number], earlier = divided(*sum, divisor);

		*sum += sample->weight;
		sample->weight = divided(*sum, divisor) - earlier;
	}
	free(sums);
}

bool profiler_load(const struct plan *plan, struct outcome *outcome, weight_t divisor,
		   struct view *view, struct error *error)
{
	view->profile->wants &= ~WANTS_ALL_METRICS;
	if (lseek(outcome->capture, 0, SEEK_END) == 0)
		return profiler_load_nothing(plan, outcome, view, error);
	take_log(plan, outcome);
	if (!outcome_load(outcome, &plan->reading, view, error))
		return false;
	view_filter(view, divide_stack, &divisor);
	divide_samples(view, divisor);
	return true;
}
