#include "record/session/session.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "common/io/files/temporary.h"
#include "record/session/tracer-cleanup.h"
#include "record/session/tracer.h"
#include "record/sources/backend.h"
#include "record/sources/uprobes.h"
#include "record/system/compactor.h"
#include "record/system/file.h"
#include "record/system/machine.h"
#include "record/system/terminal.h"
#include "record/system/watch.h"

#define MILLISECOND (NANOSECONDS / 1000)
#define FOREVER UINT64_MAX
#define MIN_FREE_BYTES ((uint64_t)64 << 20)

enum { TICK_MS = 100, PATIENCE_SECONDS = 120 };

struct session {
	const struct plan *plan;
	struct outcome *outcome;
	struct tracer_process tracer;
	struct cleanup_process cleanup;
	int signals;
	bool interrupted, by_key;

	/* The named processes are awaited one after the other. */
	size_t awaited;
	struct watch next_exit;
};

static uint64_t now(void)
{
	return machine_time(CLOCK_MONOTONIC);
}

/* Waits until something happens, for one tick at most. */
static void wait_a_while(struct session *session, uint64_t deadline)
{
	struct pollfd waits[] = {
		{ .fd = session->signals, .events = POLLIN },
		{ .fd = session->tracer.channel, .events = POLLIN },
	};
	uint64_t time = now(), left = deadline > time ? (deadline - time) / MILLISECOND + 1 : 0;
	struct signalfd_siginfo received;

	poll(waits, COUNT_OF(waits), left < TICK_MS ? (int)left : TICK_MS);
	if (waits[0].revents && read(session->signals, &received, sizeof(received)) > 0 &&
	    received.ssi_signo != SIGCHLD) {
		session->interrupted = true;
		session->by_key |= received.ssi_code == SI_KERNEL ||
				   (pid_t)received.ssi_pid == session->cleanup.pid;
	}
	if (waits[1].revents)
		tracer_listen(&session->tracer);
	spaces_update(&session->outcome->spaces);
}

static bool tracer_is_alive(const struct session *session)
{
	return session->tracer.channel >= 0;
}

static bool target_is_alive(struct session *session)
{
	const struct target *target = session->plan->target;

	while (!watch_is_alive(session->next_exit) && session->awaited < target->named)
		session->next_exit = watch_of(target->pids.items[session->awaited++]);
	return target->all || watch_is_alive(session->next_exit);
}

static bool await_answer(struct session *session, uint64_t deadline)
{
	while (!tracer_has_answered(&session->tracer) && tracer_is_alive(session) &&
	       now() < deadline)
		wait_a_while(session, deadline);
	return tracer_has_answered(&session->tracer);
}

/* SystemTap may compile for minutes, so only the user's patience limits this. */
static bool await_ready(struct session *session)
{
	terminal_progress("starting %s", session->plan->backend->name);
	while (!session->interrupted && tracer_is_alive(session))
		if (await_answer(session, now() + TICK_MS * MILLISECOND))
			return !session->interrupted;
	return false;
}

static bool disk_has_room(struct outcome *outcome)
{
	struct statvfs disk;

	if (fstatvfs(outcome->capture, &disk) != 0 || !disk.f_blocks ||
	    (uint64_t)disk.f_bavail * disk.f_frsize >= MIN_FREE_BYTES)
		return true;
	return error_set(&outcome->mishap, "stopped early, before the capture filled its disk: "
					   "point TMPDIR or --keep at a larger one");
}

static void show_progress(const struct session *session)
{
	double seconds = (double)(now() - session->outcome->start) / NANOSECONDS;
	char size[32] = "";
	struct stat capture;

	if (!session->tracer.scripted && fstat(session->outcome->capture, &capture) == 0)
		snprintf(size, sizeof(size), ", %.1f MB", (double)capture.st_size / 1e6);
	terminal_progress("recording %s with %s: %.1f s%s (Ctrl-C ends it)",
			  session->plan->options->mode->name, session->plan->backend->name, seconds,
			  size);
}

static void await_end(struct session *session)
{
	double seconds = session->plan->options->seconds;
	uint64_t deadline = seconds > 0 ?
				    session->outcome->start + (uint64_t)(seconds * NANOSECONDS) :
				    FOREVER;

	while (!session->interrupted && tracer_is_alive(session) && target_is_alive(session) &&
	       now() < deadline && (session->tracer.scripted || disk_has_room(session->outcome))) {
		show_progress(session);
		wait_a_while(session, deadline);
	}
}

static bool record(struct session *session, struct error *error)
{
	const struct record_options *options = session->plan->options;
	struct outcome *outcome = session->outcome;
	struct target *target = session->plan->target;
	/* A runtime's own profiler knows which of its threads' waits are the program's. */
	bool with_sleepers = options->mode->off_cpu && !options->command &&
			     !session->plan->backend->steward;
	int terminal = terminal_lend(session->cleanup.pid, target->launch.pid);
	bool ok, quit_early;

	if (session->plan->has_priority)
		tracer_give_priority(&session->tracer);
	if (with_sleepers)
		sleepers_watch(&outcome->sleepers, target);
	tracer_switch(&session->tracer, true);
	await_answer(session, now() + PATIENCE_SECONDS * NANOSECONDS);
	outcome->start = now();
	if (with_sleepers)
		sleepers_begin(&outcome->sleepers, &outcome->spaces);
	ok = !options->command || launch_go(&target->launch, error);
	if (ok)
		await_end(session);
	outcome->end = now();
	quit_early = !tracer_is_alive(session);
	tracer_switch(&session->tracer, false);
	await_answer(session, now() + PATIENCE_SECONDS * NANOSECONDS);
	/* The command has had the key too; and perf ends by itself while the command is exiting. */
	if (session->by_key || (!session->interrupted && quit_early))
		launch_await(&target->launch);
	launch_end(&target->launch, session->interrupted ? &ERROR_INIT : &outcome->mishap);
	if (session->interrupted && options->repeat)
		error_set(&outcome->mishap, "it was interrupted");
	terminal_take_back(terminal);
	return ok;
}

/* A script ends by itself, after printing its totals. */
static void await_totals(struct session *session)
{
	uint64_t deadline = now() + PATIENCE_SECONDS * NANOSECONDS;

	terminal_progress("waiting for %s", session->plan->backend->name);
	while (session->tracer.scripted && tracer_is_alive(session) && now() < deadline)
		wait_a_while(session, deadline);
}

static bool run_tracer(struct session *session, struct error *error)
{
	const struct backend *backend = session->plan->backend;
	struct outcome *outcome = session->outcome;
	bool compacts = !session->tracer.scripted && !session->plan->options->keep;
	struct compactor *compactor = compacts ? compactor_start(outcome->capture) : NULL;
	bool ok = false, ready, sound;

	tracer_cleanup_guard(&session->cleanup, session->tracer.pid);
	ready = await_ready(session);
	if (ready) {
		ok = record(session, error);
		await_totals(session);
	}
	sound = tracer_end(&session->tracer, &outcome->printed, &outcome->log);
	compactor_finish(compactor, &outcome->capture, &outcome->mishap);
	spaces_update(&outcome->spaces);
	terminal_clear();
	if (!ready && session->interrupted)
		return error_set(error, "interrupted before the recording began");
	outcome->failed_to_start = !ready;
	if (!ready)
		return backend_explain(backend, buffer_span(&outcome->log), error);
	if (!sound)
		backend_explain(backend, buffer_span(&outcome->log), &outcome->mishap);
	return ok;
}

static bool open_capture(struct outcome *outcome, const char *keep, struct error *error)
{
	struct stat status;

	if (!keep) {
		outcome->capture = temporary_open(error);
		return outcome->capture >= 0;
	}
	/* Only its owner may read it: it holds copies of the target's stacks. */
	outcome->capture = open(keep, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	if (outcome->capture < 0)
		return error_set(error, "cannot write '%s': %s", keep, strerror(errno));
	return (fstat(outcome->capture, &status) == 0 && S_ISREG(status.st_mode)) ||
	       error_set(error, "--keep needs a regular file, which '%s' is not", keep);
}

/* Those that end the recording, and SIGCHLD, so that a command's exit is seen at once. */
static sigset_t awaited_signals(void)
{
	struct sigaction hangup;
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGCHLD);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGQUIT);
	sigaddset(&set, SIGTERM);
	if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* nohup */
		sigaddset(&set, SIGHUP);
	return set;
}

static bool run_guarded(struct session *session, struct error *error)
{
	const struct plan *plan = session->plan;
	struct uprobes uprobes = { 0 };
	bool ok;

	if (!tracer_cleanup_start(&session->cleanup, &plan->uprobes, error))
		return false;
	ok = uprobes_add(&uprobes, &plan->uprobes, error) &&
	     (!plan->backend->needs_spaces ||
	      spaces_follow(&session->outcome->spaces, plan->target, error)) &&
	     tracer_start(&session->tracer, plan, session->outcome->capture, session->cleanup.pid,
			  error) &&
	     run_tracer(session, error);
	uprobes_release(&uprobes);
	cleanup_process_end(&session->cleanup);
	return ok;
}

bool session_run(struct outcome *outcome, const struct plan *plan, struct error *error)
{
	struct session session = { .plan = plan, .outcome = outcome };
	sigset_t awaited = awaited_signals(), before;
	bool ok;

	*outcome = (struct outcome){ .capture = -1 };
	/* With DWARF too, so that an earlier wait joins the tower of those that perf saw. */
	outcome->spaces.inlines = plan->options->inlines || (plan->backend->tracer == TRACER_PERF &&
							     plan->call_graph == CALL_GRAPH_DWARF);
	if (!open_capture(outcome, plan->options->keep, error) ||
	    (plan->needs_tracefs && !machine_mount_tracefs(error)))
		return false;
	sigprocmask(SIG_BLOCK, &awaited, &before);
	session.signals = signalfd(-1, &awaited, SFD_CLOEXEC);
	ok = run_guarded(&session, error);
	file_close(&session.signals);

	/* A Ctrl-C that came twice must not cost the graph. One from now on ends the program. */
	while (sigtimedwait(&awaited, NULL, &(struct timespec){ 0 }) > 0)
		;
	sigprocmask(SIG_SETMASK, &before, NULL);
	return ok;
}
