#include "record/sources/runtimes/py-spy.h"

#include <linux/capability.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/sources/runtimes/runtime.h"
#include "record/sources/runtimes/steward.h"
#include "record/system/file.h"
#include "record/system/machine.h"
#include "record/system/watch.h"

enum {
	USUAL_FREQUENCY = 100, /* Each sample stops the target for a moment. */
	MOST_ATTEMPTS = 10, /* It fails while the interpreter is still starting. */
	GRACE_MS = 60000,
};

/* The steward's. */
static pid_t running;
static unsigned attempts;

bool py_spy_can_record(const struct target *target, struct error *error)
{
	char *path = command_find("py-spy");
	bool found = path;

	free(path);
	if (!found)
		return error_set(error, "install py-spy, as with `pip install py-spy`");
	if (machine_setting("yama/ptrace_scope") > 0 && !machine_has_capability(CAP_SYS_PTRACE))
		return error_set(error, "run as root, so that py-spy may read the process");
	return target->named <= 1 ||
	       error_set(error, "give one pid, as py-spy takes; its children are included");
}

static unsigned frequency_of(const struct plan *plan)
{
	return plan->options->frequency_given ? plan->options->frequency : USUAL_FREQUENCY;
}

static void py_spy_plan(struct plan *plan)
{
	command_add(&plan->tracer, "py-spy", "record", "--format", "speedscope", "--subprocesses",
		    "--rate", PATH_OF("%u", frequency_of(plan)), "--pid",
		    PATH_OF("%d", plan->target->pids.items[0]), "--output");
	/* `process 812:"/usr/bin/python3 app.py"` would differ from run to run. */
	plan->renamed = "^process \\d+:\"(?:[^\\s\"]*/)?([^\\s\"]*).*=$1";
}

static bool has_written(void)
{
	return lseek(STDOUT_FILENO, 0, SEEK_END) > 0;
}

static bool family_has_python(pid_t pid)
{
	struct pids family = { 0 };
	bool found = false;

	pids_add(&family, pid);
	pids_add_descendants(&family);
	for (size_t i = 0; i < family.count && !found; i++)
		found = runtime_is_mapped(family.items[i], "/python") ||
			runtime_is_mapped(family.items[i], "/libpython");
	pids_release(&family);
	return found;
}

/* py-spy prints on stdout, so it gets the capture as its stdin, and opens that to write. */
static bool start(const struct plan *plan, struct error *error)
{
	struct process_setup setup = { .in = STDOUT_FILENO,
				       .out = STDERR_FILENO,
				       .err = STDERR_FILENO };
	struct command_line command = { 0 };

	command_add_all(&command, plan->tracer.argv);
	command_add(&command, "/dev/stdin");
	attempts++;

	bool started = process_start(&running, command.argv, setup, error);

	command_release(&command);
	return started;
}

static bool begin(const struct plan *plan, struct error *error)
{
	return plan->target->is_command || start(plan, error);
}

/* A command may be a wrapper, which comes to Python only later. */
static void look(const struct plan *plan)
{
	if (running && waitpid(running, NULL, WNOHANG) == running)
		running = 0;
	if (!running && attempts < MOST_ATTEMPTS && !has_written() &&
	    family_has_python(plan->target->pids.items[0]))
		start(plan, &ERROR_INIT);
}

static bool end(const struct plan *plan, bool abandoned, struct error *error)
{
	bool failed = !running && attempts == MOST_ATTEMPTS;

	if (running) {
		watch_stop(watch_of(running), SIGINT, GRACE_MS);
		process_wait(running);
	}
	return has_written() || !failed || error_set(error, "py-spy recorded nothing");
}

static void show(const struct plan *plan, const char *capture, struct buffer *out)
{
	command_show(plan->tracer.argv, out);
	command_show((const char *[]){ capture, NULL }, out);
	buffer_add_byte(out, '\n');
}

static bool py_spy_read(const struct plan *plan, struct outcome *outcome, struct profile *profile,
			struct error *error)
{
	profile->wants &= ~WANTS_SAMPLES; /* py-spy keeps no times, and weighs in seconds. */
	return steward_load(plan, outcome, WEIGHT_ONE / frequency_of(plan), profile, error);
}

static const struct remedy remedies[] = {
	{ "Permission", "it may not read that process: run as root" },
	{ "Unsupported version", "it does not know this Python: upgrade py-spy, or use --native" },
	{ 0 },
};

const struct backend py_spy_backend = {
	.name = "py-spy",
	.steering = "py-spy is started once Python runs, and is sent SIGINT to end.",
	.remedies = remedies,
	.plan = py_spy_plan,
	.read = py_spy_read,
	.steward =
		&(const struct steward){
			.begin = begin,
			.look = look,
			.end = end,
			.show = show,
			.silence = "Python was idle, or ended before py-spy could read it; "
				   "try --mode offcpu, or --native",
		},
};
