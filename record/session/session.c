#include "record/session/session.h"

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
#include "record/sources/builtin/sampler.h"
#include "record/sources/capture.h"
#include "record/sources/uprobes.h"
#include "record/system/file.h"
#include "record/system/machine.h"
#include "record/system/terminal.h"
#include "record/system/watch.h"
#include "record/target/cgroup.h"

#define MILLISECOND (NANOSECONDS / 1000)
#define FOREVER UINT64_MAX
#define MIN_FREE_BYTES ((uint64_t)64 << 20)

enum { TICK_MS = 100, PATIENCE_SECONDS = 120 };

struct session {
	const struct plan *plan;
	struct outcome *outcome;
	struct view *view;

	/* There is one of these two, or both. */
	struct tracer_process tracer; /* Its pid is 0 if there is none. */
	struct sampler *sampler;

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
	return !session->tracer.pid || session->tracer.channel >= 0;
}

static bool target_is_alive(struct session *session)
{
	const struct target *target = session->plan->target;

	if (target->is_command)
		return launch_is_running(&target->launch);
	if (target->cgroup)
		return cgroup_id_at(target->cgroup) == target->cgroup_id;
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

	if (outcome->capture < 0 || fstatvfs(outcome->capture, &disk) != 0 || !disk.f_blocks ||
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

	while (!session->interrupted && !session->plan->is_abandoned && tracer_is_alive(session) &&
	       target_is_alive(session) && now() < deadline &&
	       (session->tracer.scripted || disk_has_room(session->outcome))) {
		show_progress(session);
		if (session->plan->options->every)
			sampler_review(session->sampler);
		wait_a_while(session, deadline);
	}
}

static void switch_tracer(struct session *session, bool on)
{
	if (!session->tracer.pid)
		return;
	tracer_switch(&session->tracer, on);
	await_answer(session, now() + PATIENCE_SECONDS * NANOSECONDS);
}

static void begin(struct session *session)
{
	const struct plan *plan = session->plan;
	struct outcome *outcome = session->outcome;

	if (plan->has_priority && session->tracer.pid)
		machine_give_priority(session->tracer.pid);
	/* The sampler finds the sleepers itself, and a runtime's own profiler knows which of its
	 * threads' waits are the program's. */
	if (plan->options->mode->off_cpu && !plan->target->is_command && !session->sampler &&
	    !plan->backend->profiler)
		sleepers_watch(&outcome->sleepers, plan->target);
	switch_tracer(session, true);
	outcome->start = session->sampler ? sampler_begin(session->sampler) :
					    sleepers_begin(&outcome->sleepers);
	sleepers_inspect(&outcome->sleepers, &outcome->spaces);
}

static bool record(struct session *session, struct error *error)
{
	const struct record_options *options = session->plan->options;
	struct outcome *outcome = session->outcome;
	struct target *target = session->plan->target;
	int terminal = session->plan->cutter ?
			       -1 :
			       terminal_lend(session->cleanup.pid, target->launch.pid);
	bool ok, quit_early;

	begin(session);
	ok = !options->command || launch_go(&target->launch, error);
	if (ok)
		await_end(session);
	outcome->end = now();
	quit_early = !tracer_is_alive(session);
	if (session->sampler)
		sampler_end(session->sampler, outcome->end);
	switch_tracer(session, false);
	/* The command may be shutting down: Ctrl-C reached it too, or perf saw it begin to exit. */
	if (session->by_key || (!session->interrupted && quit_early))
		launch_await(&target->launch);
	launch_end(&target->launch, session->interrupted ? &ERROR_INIT : &outcome->mishap);
	if (session->interrupted && options->repeat)
		error_set(&outcome->mishap, "it was interrupted");
	terminal_take_back(terminal);
	return ok;
}

/* Records, with the sampler if the plan has a use for it. */
static bool run_sampler(struct session *session, struct error *error)
{
	const struct plan *plan = session->plan;
	struct outcome *outcome = session->outcome;
	bool ok;

	if (plan->beside) {
		outcome->native.profile = profile_new();
		outcome->native.profile->wants = (session->view->profile->wants & WANTS_ADDRESSES) |
						 WANTS_SAMPLES | WANTS_PLACES;
		session->sampler = sampler_open(plan->beside, &outcome->native, -1, error);
	} else if (plan->backend->tracer == TRACER_BUILTIN) {
		session->sampler = sampler_open(plan, session->view, outcome->capture, error);
	} else {
		return record(session, error);
	}
	if (!session->sampler)
		return false;
	ok = record(session, error);
	terminal_progress("folding the stacks");
	ok = sampler_close(session->sampler, outcome, ok ? error : &ERROR_INIT) && ok;
	terminal_clear();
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
	bool ok = false, ready, sound;

	if (!tracer_start(&session->tracer, session->plan, outcome->capture, session->cleanup.pid,
			  error))
		return false;
	tracer_cleanup_guard(&session->cleanup, session->tracer.pid);
	ready = await_ready(session);
	if (ready) {
		ok = run_sampler(session, error);
		await_totals(session);
	}
	sound = tracer_end(&session->tracer, &outcome->printed, &outcome->log);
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

static bool open_capture(struct outcome *outcome, const struct plan *plan, struct error *error)
{
	const char *keep = plan->options->keep;

	if (!keep && plan->backend->tracer == TRACER_BUILTIN)
		return true;
	outcome->capture = keep ? capture_create(keep, error) : temporary_open(error);
	return outcome->capture >= 0 && (!keep || plan->backend->tracer != TRACER_PERF ||
					 capture_note(outcome->capture, plan, 0, error));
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
	     (plan->backend->tracer == TRACER_BUILTIN ? run_sampler : run_tracer)(session, error);
	uprobes_release(&uprobes);
	cleanup_process_end(&session->cleanup);
	return ok;
}

bool session_run(struct outcome *outcome, const struct plan *plan, struct view *view,
		 struct error *error)
{
	struct session session = { plan, outcome, view, .tracer.channel = -1 };
	sigset_t awaited = awaited_signals(), before;
	bool ok;

	*outcome = (struct outcome){ .capture = -1 };
	/* With DWARF too, so that an earlier wait joins the tower of those that perf saw. */
	outcome->spaces.inlines = plan->options->inlines || (plan->backend->tracer == TRACER_PERF &&
							     plan->call_graph == CALL_GRAPH_DWARF);
	if (!open_capture(outcome, plan, error) ||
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
