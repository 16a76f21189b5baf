#include "record/session/tracer.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/io/process.h"
#include "record/sources/backend.h"
#include "record/sources/runtimes/profiler.h"
#include "record/system/file.h"
#include "record/system/watch.h"

#define READY "ready\n"

/* Killing SystemTap would leave its module loaded, so it gets long. */
enum { GRACE_MS = 60000, READ_SIZE = 64 << 10 };

enum { KILLED = 128 }; /* What process_wait() adds to the number of a fatal signal. */

static void tell(struct tracer_process *tracer, const char *command)
{
	tracer->said.len = 0;
	send(tracer->channel, command, strlen(command), MSG_NOSIGNAL);
}

static bool spawn(struct tracer_process *tracer, const struct plan *plan, pid_t companion,
		  struct process_setup setup, struct error *error)
{
	struct command_line command = { 0 };
	bool started;

	if (plan->backend->profiler)
		return profiler_start(&tracer->pid, plan, setup, error);
	for (const char *const *word = plan->tracer.argv; *word; word++)
		command_printf(&command, "%s%s", *word,
			       plan->needs_companion && !word[1] ? PATH_OF(",%d", companion) : "");
	started = process_start(&tracer->pid, command.argv, setup, error);
	command_release(&command);
	return started;
}

bool tracer_start(struct tracer_process *tracer, const struct plan *plan, int capture,
		  pid_t companion, struct error *error)
{
	struct process_setup setup = { .own_group = true };
	int ends[2], script;
	bool started;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return error_set(error, "cannot make a socket: %s", strerror(errno));
	*tracer = (struct tracer_process){
		.channel = ends[0],
		.log = file_in_memory(SPAN("")),
		.scripted = plan->script.len > 0,
	};
	script = file_in_memory(buffer_span(&plan->script));
	setup.in = tracer->scripted ? script : ends[1];
	setup.out = tracer->scripted ? ends[1] : capture;
	setup.err = tracer->log;
	started = spawn(tracer, plan, companion, setup, error);
	close(script);
	close(ends[1]);
	if (!started) {
		close(tracer->channel);
		close(tracer->log);
	} else if (!tracer->scripted) {
		tell(tracer, "disable\n"); /* It changes nothing, but perf answers when ready. */
	}
	return started;
}

void tracer_listen(struct tracer_process *tracer)
{
	ssize_t got = read(tracer->channel, buffer_reserve(&tracer->said, READ_SIZE), READ_SIZE);

	if (got > 0)
		tracer->said.len += (size_t)got;
	else
		file_close(&tracer->channel);
}

bool tracer_has_answered(const struct tracer_process *tracer)
{
	return span_contains(buffer_span(&tracer->said), tracer->scripted ? READY : "ack\n");
}

void tracer_switch(struct tracer_process *tracer, bool on)
{
	if (tracer->scripted)
		raise(SIGURG);
	else
		tell(tracer, on ? "enable\n" : "disable\n");
}

bool tracer_end(struct tracer_process *tracer, struct buffer *printed, struct buffer *log)
{
	struct span said = buffer_span(&tracer->said);
	int status;

	if (tracer->channel >= 0)
		watch_stop(watch_of(tracer->pid), SIGINT, GRACE_MS);
	status = process_wait(tracer->pid);
	span_split_at(&said, READY);
	buffer_add(printed, said);
	file_read_back(tracer->log, log);
	if (status > KILLED && status < KILLED + NSIG && status != KILLED + SIGINT)
		buffer_printf(log, "\n%s\n", strsignal(status - KILLED));
	file_close(&tracer->channel);
	close(tracer->log);
	buffer_release(&tracer->said);
	return status == 0 || status == KILLED + SIGINT;
}
