#include "record/sources/runtimes/py-spy.h"

#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/system/linux.h"
#include "record/sources/runtimes/family.h"
#include "record/sources/runtimes/profiler.h"
#include "record/sources/runtimes/user.h"
#include "record/system/file.h"
#include "record/system/machine.h"
#include "record/system/watch.h"

#define CANNOT_RUN "Cannot be run"
#define UNKNOWN_VERSION "Unsupported version"
#define UNKNOWN_VERSION_CURE \
	"py-spy does not know this Python: upgrade it, or add --call-graph dwarf to use Python's own support for perf"

enum {
	MOST_ATTEMPTS = 10, /* py-spy fails while the interpreter is still starting. */
	LOOK_MS = 10,
	GRACE_MS = 60000,
};

static bool was_tried; /* py_spy_knows() was asked before the recording began. */

/* Only the profiler's process uses these. */
static pid_t running;
static unsigned attempts;
static struct family family;
static int stacks; /* A file in memory, which py-spy can open whichever user it runs as. */

bool py_spy_is_usable(struct error *error)
{
	char *path = command_find("py-spy");
	bool found = path;

	free(path);
	if (!found)
		return error_set(error, "install py-spy, as with `pip install py-spy`");
	return machine_setting("yama/ptrace_scope") <= 0 || linux_has_capability(CAP_SYS_PTRACE) ||
	       error_set(error, "run as root, so that py-spy may read the process");
}

bool py_spy_can_record(const struct target *target, struct error *error)
{
	return py_spy_is_usable(error) &&
	       (target->named <= 1 ||
		error_set(error, "give one pid, as py-spy takes; its children are included"));
}

/* py-spy runs as the user of the process that it reads. */
static bool run_on(pid_t python, const char *const argv[], struct process_setup setup, pid_t *pid,
		   struct error *error)
{
	struct user user;

	return user_of(&user, python) ? user_start_profiler(pid, &user, argv, setup, error) :
					error_set(error, "process %d has gone", python);
}

bool py_spy_knows(pid_t python)
{
	const char *argv[] = { "py-spy", "dump", "--nonblocking", "--pid", PATH_OF("%d", python),
			       NULL };
	int log = file_in_memory(SPAN(""));
	struct buffer said = { 0 };
	pid_t pid = 0;

	if (run_on(python, argv, (struct process_setup){ .in = log, .out = log, .err = log }, &pid,
		   &ERROR_INIT) &&
	    process_wait(pid) != 0)
		file_read_back(log, &said);

	bool knows = !span_contains(buffer_span(&said), UNKNOWN_VERSION);

	was_tried = true;
	buffer_release(&said);
	close(log);
	return knows;
}

bool py_spy_knows_interpreter(const char *path)
{
	const char *argv[] = { path, "-I", "-S", "-c", "print(flush=True); input()", NULL };
	int ends[2];
	pid_t pid;
	char line;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return true;

	bool started = process_start(
		&pid, argv, (struct process_setup){ .in = ends[1], .out = ends[1], .err = ends[1] },
		&ERROR_INIT);

	close(ends[1]);

	bool knows = !started || read(ends[0], &line, 1) != 1 || py_spy_knows(pid);

	close(ends[0]);
	if (started)
		process_wait(pid);
	return knows;
}

static void py_spy_plan(struct plan *plan)
{
	command_add(&plan->tracer, "py-spy", "record", "--format", "speedscope", "--subprocesses",
		    "--rate", PATH_OF("%u", profiler_frequency(plan->options)), "--pid",
		    PATH_OF("%d", plan->target->pids.items[0]), "--output");
	/* `process 812:"/usr/bin/python3 app.py"` would differ from run to run. */
	plan->renamed = "^process \\d+:\"(?:[^\\s\"]*/)?([^\\s\"]*).*=$1";
}

static bool has_written(void)
{
	return lseek(stacks, 0, SEEK_END) > 0;
}

/* The first of the command's processes that runs Python, or 0. */
static pid_t find_python(void)
{
	family_update(&family);
	for (size_t i = 0; i < family.members.count; i++) {
		pid_t pid = family.members.items[i];

		if (process_has_mapped(pid, "/python") || process_has_mapped(pid, "/libpython"))
			return pid;
	}
	return 0;
}

/* py-spy prints on stdout, so it gets its file as stdin, and opens that to write. */
static bool start(const struct plan *plan, pid_t python, struct error *error)
{
	struct process_setup setup = { .in = stacks, .out = STDERR_FILENO, .err = STDERR_FILENO };
	struct command_line command = { 0 };

	command_add_all(&command, plan->tracer.argv);
	command_add(&command, "/dev/stdin");
	attempts++;

	bool started = run_on(python, command.argv, setup, &running, error);

	command_release(&command);
	return started;
}

static bool begin(const struct plan *plan, struct error *error)
{
	pid_t pid = plan->target->pids.items[0];

	stacks = file_in_memory(SPAN(""));
	pids_add(&family.members, pid);
	return plan->target->is_command || start(plan, pid, error);
}

/* A command may be a wrapper, which comes to Python only later. */
static void look(const struct plan *plan)
{
	pid_t python;
	int status;

	if (running && waitpid(running, &status, WNOHANG) == running) {
		running = 0;
		/* py-spy may be a script that runs something which only root can read. */
		if (WIFEXITED(status) && WEXITSTATUS(status) >= USER_CANNOT_RUN)
			dprintf(STDERR_FILENO, CANNOT_RUN "\n");
	}
	if (running || attempts == MOST_ATTEMPTS || has_written() || !(python = find_python()))
		return;
	start(plan, python, &ERROR_INIT);
	/* Among subprocesses, py-spy passes over a version that it does not know in silence. */
	if (attempts == 1 && !was_tried && !py_spy_knows(python))
		dprintf(STDERR_FILENO, UNKNOWN_VERSION "\n");
}

static bool end(const struct plan *plan, bool abandoned, struct error *error)
{
	bool failed = !running && attempts == MOST_ATTEMPTS;
	struct output capture = { .name = "the capture", .fd = STDOUT_FILENO };

	if (running) {
		watch_stop(watch_of(running), SIGINT, GRACE_MS);
		process_wait(running);
	}
	if (failed && !has_written())
		return error_set(error, "py-spy recorded nothing");
	file_read_back(stacks, &capture.pending);
	return output_close(&capture, error);
}

static void show(const struct plan *plan, const char *capture, struct buffer *out)
{
	command_show(plan->tracer.argv, out);
	command_show((const char *[]){ capture, NULL }, out);
	buffer_add_byte(out, '\n');
}

static bool py_spy_read(const struct plan *plan, struct outcome *outcome, struct view *view,
			struct error *error)
{
	view->profile->wants &= ~WANTS_TIMES; /* py-spy keeps no times, and weighs in seconds. */

	bool ok = profiler_load(plan, outcome, WEIGHT_ONE / profiler_frequency(plan->options), view,
				error);

	if (span_contains(buffer_span(&outcome->log), UNKNOWN_VERSION))
		outcome->silence = UNKNOWN_VERSION_CURE;
	return ok;
}

static const struct remedy remedies[] = {
	{ CANNOT_RUN,
	  "the target's user cannot run it: put the program itself on PATH, and no script" },
	{ "Permission", "it may not read that process: run as root" },
	{ UNKNOWN_VERSION, UNKNOWN_VERSION_CURE },
	{ 0 },
};

const struct backend py_spy_backend = {
	.name = "py-spy",
	.steering = "py-spy is started once Python runs, and is sent SIGINT to end.",
	.remedies = remedies,
	.plan = py_spy_plan,
	.read = py_spy_read,
	.profiler =
		&(const struct profiler){
			.begin = begin,
			.look = look,
			.look_ms = LOOK_MS,
			.end = end,
			.show = show,
			.silence = "Python was idle, or ended before py-spy could read it; "
				   "try --mode offcpu, or --native",
		},
};
