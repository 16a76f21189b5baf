#include "record/session/session.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "common/io/temporary.h"
#include "record/session/janitor.h"
#include "record/sources/backend.h"
#include "record/sources/tracer.h"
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

struct run {
	const struct plan *plan;
	struct session *session;
	struct tracer_process tracer;
	struct survivor janitor;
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
static void wait_a_while(struct run *run, uint64_t deadline)
{
	struct pollfd waits[] = {
		{ .fd = run->signals, .events = POLLIN },
		{ .fd = run->tracer.channel, .events = POLLIN },
	};
	uint64_t time = now(), left = deadline > time ? (deadline - time) / MILLISECOND + 1 : 0;
	struct signalfd_siginfo received;

	poll(waits, COUNT_OF(waits), left < TICK_MS ? (int)left : TICK_MS);
	if (waits[0].revents && read(run->signals, &received, sizeof(received)) > 0 &&
	    received.ssi_signo != SIGCHLD) {
		run->interrupted = true;
		run->by_key |= received.ssi_code == SI_KERNEL ||
			       (pid_t)received.ssi_pid == run->janitor.pid;
	}
	if (waits[1].revents)
		tracer_listen(&run->tracer);
	spaces_update(&run->session->spaces);
}

static bool tracer_is_alive(const struct run *run)
{
	return run->tracer.channel >= 0;
}

static bool target_is_alive(struct run *run)
{
	const struct target *target = run->plan->target;

	while (!watch_is_alive(run->next_exit) && run->awaited < target->named)
		run->next_exit = watch_of(target->pids.items[run->awaited++]);
	return target->all || watch_is_alive(run->next_exit);
}

static bool await_answer(struct run *run, uint64_t deadline)
{
	while (!tracer_has_answered(&run->tracer) && tracer_is_alive(run) && now() < deadline)
		wait_a_while(run, deadline);
	return tracer_has_answered(&run->tracer);
}

/* SystemTap may compile for minutes, so only the user's patience limits this. */
static bool await_ready(struct run *run)
{
	terminal_progress("starting %s", run->plan->backend->name);
	while (!run->interrupted && tracer_is_alive(run))
		if (await_answer(run, now() + TICK_MS * MILLISECOND))
			return !run->interrupted;
	return false;
}

static bool disk_has_room(struct session *session)
{
	struct statvfs disk;

	if (fstatvfs(session->capture, &disk) != 0 || !disk.f_blocks ||
	    (uint64_t)disk.f_bavail * disk.f_frsize >= MIN_FREE_BYTES)
		return true;
	return error_set(&session->mishap, "stopped early, before the capture filled its disk: "
					   "point TMPDIR or --keep at a larger one");
}

static void show_progress(const struct run *run)
{
	double seconds = (double)(now() - run->session->start) / NANOSECONDS;
	char size[32] = "";
	struct stat capture;

	if (!run->tracer.scripted && fstat(run->session->capture, &capture) == 0)
		snprintf(size, sizeof(size), ", %.1f MB", (double)capture.st_size / 1e6);
	terminal_progress("recording %s with %s: %.1f s%s (Ctrl-C ends it)",
			  run->plan->options->mode->name, run->plan->backend->name, seconds, size);
}

static void await_end(struct run *run)
{
	double seconds = run->plan->options->seconds;
	uint64_t deadline = seconds > 0 ? run->session->start + (uint64_t)(seconds * NANOSECONDS) :
					  FOREVER;

	while (!run->interrupted && tracer_is_alive(run) && target_is_alive(run) &&
	       now() < deadline && (run->tracer.scripted || disk_has_room(run->session))) {
		show_progress(run);
		wait_a_while(run, deadline);
	}
}

static bool record(struct run *run, struct error *error)
{
	const struct record_options *options = run->plan->options;
	struct session *session = run->session;
	struct target *target = run->plan->target;
	/* A runtime's own profiler knows which of its threads' waits are the program's. */
	bool with_sleepers = options->mode->off_cpu && !options->command &&
			     !run->plan->backend->steward;
	int terminal = terminal_lend(run->janitor.pid, target->launch.pid);
	bool ok, quit_early;

	if (run->plan->has_priority)
		tracer_give_priority(&run->tracer);
	if (with_sleepers)
		sleepers_watch(&session->sleepers, target);
	tracer_switch(&run->tracer, true);
	await_answer(run, now() + PATIENCE_SECONDS * NANOSECONDS);
	session->start = now();
	if (with_sleepers)
		sleepers_begin(&session->sleepers, &session->spaces);
	ok = !options->command || launch_go(&target->launch, error);
	if (ok)
		await_end(run);
	session->end = now();
	quit_early = !tracer_is_alive(run);
	tracer_switch(&run->tracer, false);
	await_answer(run, now() + PATIENCE_SECONDS * NANOSECONDS);
	/* The command has had the key too; and perf ends by itself while the command is exiting. */
	if (run->by_key || (!run->interrupted && quit_early))
		launch_await(&target->launch);
	launch_end(&target->launch, run->interrupted ? &ERROR_INIT : &session->mishap);
	if (run->interrupted && options->repeat)
		error_set(&session->mishap, "it was interrupted");
	terminal_take_back(terminal);
	return ok;
}

/* A script ends by itself, after printing its totals. */
static void await_totals(struct run *run)
{
	uint64_t deadline = now() + PATIENCE_SECONDS * NANOSECONDS;

	terminal_progress("waiting for %s", run->plan->backend->name);
	while (run->tracer.scripted && tracer_is_alive(run) && now() < deadline)
		wait_a_while(run, deadline);
}

static bool run_tracer(struct run *run, struct error *error)
{
	const struct backend *backend = run->plan->backend;
	struct session *session = run->session;
	bool compacts = !run->tracer.scripted && !run->plan->options->keep;
	struct compactor *compactor = compacts ? compactor_start(session->capture) : NULL;
	bool ok = false, ready, sound;

	janitor_guard(&run->janitor, run->tracer.pid);
	ready = await_ready(run);
	if (ready) {
		ok = record(run, error);
		await_totals(run);
	}
	sound = tracer_end(&run->tracer, &session->printed, &session->log);
	compactor_finish(compactor, &session->capture, &session->mishap);
	spaces_update(&session->spaces);
	terminal_clear();
	if (!ready && run->interrupted)
		return error_set(error, "interrupted before the recording began");
	session->failed_to_start = !ready;
	if (!ready)
		return backend_explain(backend, buffer_span(&session->log), error);
	if (!sound)
		backend_explain(backend, buffer_span(&session->log), &session->mishap);
	return ok;
}

static bool open_capture(struct session *session, const char *keep, struct error *error)
{
	struct stat status;

	if (!keep) {
		session->capture = temporary_open(error);
		return session->capture >= 0;
	}
	/* Only its owner may read it: it holds copies of the target's stacks. */
	session->capture = open(keep, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	if (session->capture < 0)
		return error_set(error, "cannot write '%s': %s", keep, strerror(errno));
	return (fstat(session->capture, &status) == 0 && S_ISREG(status.st_mode)) ||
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

static bool run_guarded(struct run *run, struct error *error)
{
	const struct plan *plan = run->plan;
	struct uprobes uprobes = { 0 };
	bool ok;

	if (!janitor_start(&run->janitor, &plan->uprobes, error))
		return false;
	ok = uprobes_add(&uprobes, &plan->uprobes, error) &&
	     (!plan->backend->needs_spaces ||
	      spaces_follow(&run->session->spaces, plan->target, error)) &&
	     tracer_start(&run->tracer, plan, run->session->capture, run->janitor.pid, error) &&
	     run_tracer(run, error);
	uprobes_release(&uprobes);
	survivor_end(&run->janitor);
	return ok;
}

bool session_run(struct session *session, const struct plan *plan, struct error *error)
{
	struct run run = { .plan = plan, .session = session };
	sigset_t awaited = awaited_signals(), before;
	bool ok;

	*session = (struct session){ .capture = -1 };
	/* With DWARF too, so that an earlier wait joins the tower of those that perf saw. */
	session->spaces.inlines = plan->options->inlines || (plan->backend == &perf_backend &&
							     plan->call_graph == CALL_GRAPH_DWARF);
	if (!open_capture(session, plan->options->keep, error) ||
	    (plan->needs_tracefs && !machine_mount_tracefs(error)))
		return false;
	sigprocmask(SIG_BLOCK, &awaited, &before);
	run.signals = signalfd(-1, &awaited, SFD_CLOEXEC);
	ok = run_guarded(&run, error);
	file_close(&run.signals);

	/* A Ctrl-C that came twice must not cost the graph. One from now on ends the program. */
	while (sigtimedwait(&awaited, NULL, &(struct timespec){ 0 }) > 0)
		;
	sigprocmask(SIG_SETMASK, &before, NULL);
	return ok;
}

bool session_save(struct session *session, struct span text, struct error *error)
{
	struct output out = { .name = "the capture", .fd = dup(session->capture) };

	output_add(&out, text);
	return output_close(&out, error);
}

/* record has none of the readers' options, and explains missing names later, all in one place. */
static void tell_remarks(struct session *session, struct report *report)
{
	for (size_t i = 0; i < report->remarks.count; i++) {
		const struct remark *remark = &report->remarks.items[i];

		if (remark->topic == REMARK_GENERAL)
			message("%s", remark->text);
		else if (remark->topic == REMARK_ON_NAMES)
			report_add(&session->naming, *remark, "%s", remark->text);
	}
	report_drop_remarks(report);
}

void session_tell(struct session *session, struct report *report)
{
	if (report->lost.events)
		buffer_printf(&session->loss, "%" PRIu64 " events", report->lost.events);
	else if (report->lost.tracer)
		buffer_add_string(&session->loss, "some events");
	if (report->damaged && !session->mishap.text[0])
		error_set(&session->mishap, "the capture is damaged, so stacks are missing");
	report->lost.tracer = NULL;
	report->lost.events = 0;
	report->unnamed.share = 0;
	tell_remarks(session, report);
	report_print(report);
}

bool session_load(struct session *session, const struct read_options *options,
		  struct profile *profile, struct error *error)
{
	struct report report = { 0 };
	struct input in;
	bool ok;

	lseek(session->capture, 0, SEEK_SET);
	if (!input_adopt(&in, fcntl(session->capture, F_DUPFD_CLOEXEC, 0), "the capture", error))
		return false;
	terminal_progress("folding the stacks");
	ok = load_input(profile, options, &in, &report, error);
	terminal_clear();
	session_tell(session, &report);
	input_close(&in);
	return ok;
}

void session_release(struct session *session)
{
	file_close(&session->capture);
	buffer_release(&session->printed);
	buffer_release(&session->log);
	buffer_release(&session->loss);
	report_drop_remarks(&session->naming);
	spaces_release(&session->spaces);
	sleepers_release(&session->sleepers);
}
