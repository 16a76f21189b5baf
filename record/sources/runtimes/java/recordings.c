#include "record/sources/runtimes/java/recordings.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "common/tables/hash.h"
#include "record/sources/runtimes/family.h"
#include "record/sources/runtimes/java/attach.h"
#include "record/sources/runtimes/java/folder.h"
#include "record/sources/runtimes/java/hotspot.h"
#include "record/sources/runtimes/java/settings.h"
#include "record/system/file.h"

#define STACK_DEPTH "stackdepth=2048" /* At the default of 64, most servers' roots are cut. */

enum { LOOK_MS = 50, EXIT_PATIENCE_MS = 5000 };

struct recording {
	struct jvm jvm;
	bool has_folder; /* False for JVMs that record by their arguments, which share one. */
	bool is_running;
};

/* The recording's name in each JVM. The names of our folders start with it too. */
static char name[64];

/* Only the profiler's process uses these. */
static LIST_OF(struct recording) recordings;
static struct family family;
static bool has_virtual_threads, joins_late;

/* Our hash has a random seed, so no other user can guess the folder and make it first. */
void recordings_choose_name(void)
{
	if (!*name)
		snprintf(name, sizeof(name), "flamekit-%d-%08" PRIx32, getpid(),
			 (uint32_t)hash_bytes(name, 0));
}

#define FOLDER_OF(pid) PATH_OF("%s-%d", name, pid)

/* With an empty `file`, each JVM names its own as it exits. Without maxsize=0, it would keep only
 * the last 250 MB. */
static void add_parameters(struct buffer *out, char separator, const char *folder, const char *file)
{
	buffer_printf(out, "name=%s%csettings=/tmp/%s/" JFR_SETTINGS "%cfilename=/tmp/%s/%s%c",
		      name, separator, folder, separator, folder, file, separator);
	buffer_printf(out, "dumponexit=true%cmaxsize=0", separator);
}

void recordings_add_arguments(struct command_line *command, const char *prefix)
{
	struct buffer parameters = { 0 };

	add_parameters(&parameters, ',', name, "");
	command_printf(command, "%s-XX:FlightRecorderOptions=" STACK_DEPTH ",repository=/tmp/%s",
		       prefix, name);
	command_printf(command, "%s-XX:StartFlightRecording=%s", prefix,
		       buffer_string(&parameters));
	buffer_release(&parameters);
}

static void add_start_request(struct buffer *request, pid_t pid)
{
	buffer_add_string(request, "JFR.configure " STACK_DEPTH "\nJFR.start ");
	add_parameters(request, ' ', FOLDER_OF(pid), "recording.jfr");
}

/* The answer has "Recording 1: ..." or "No available recordings". */
static bool has_recorder(const struct jvm *jvm, struct error *error)
{
	return jvm_ask(jvm, "JFR.check", "ecording", error);
}

bool recordings_are_possible(pid_t pid, struct error *error)
{
	struct jvm jvm;

	hotspot_await_start(pid);

	bool ok = jvm_open(&jvm, pid, error) && has_recorder(&jvm, error);

	jvm_close(&jvm);
	return ok;
}

static bool make_folder(const struct plan *plan, int tmp, const char *folder, struct error *error)
{
	struct buffer settings = { 0 };

	jfr_add_settings(plan->options, &settings);

	bool ok = jfr_folder_make(tmp, folder, buffer_span(&settings), error);

	buffer_release(&settings);
	return ok;
}

/* The command has them, and so may its children: JMH passes its arguments on. */
static bool has_our_arguments(pid_t pid)
{
	struct buffer arguments = { 0 };
	bool found = file_read(PATH_OF("/proc/%d/cmdline", pid), &arguments) &&
		     span_contains(buffer_span(&arguments), PATH_OF("=name=%s,", name));

	buffer_release(&arguments);
	return found;
}

static bool ask_to_start(const struct plan *plan, struct recording *recording, struct error *error)
{
	const struct jvm *jvm = &recording->jvm;
	struct buffer request = { 0 };

	if (!has_recorder(jvm, error) || !user_assume(&jvm->user))
		return false;
	recording->has_folder = make_folder(plan, jvm->tmp, FOLDER_OF(jvm->process.pid), error);
	user_resume();
	add_start_request(&request, jvm->process.pid);

	bool ok = recording->has_folder &&
		  jvm_ask(jvm, buffer_string(&request), "Started recording", error);

	buffer_release(&request);
	return ok;
}

/* A JVM is tried once, so it joins the list whatever comes of that. */
static bool start(const struct plan *plan, pid_t pid, struct error *error)
{
	struct recording recording = { 0 };

	recording.is_running = jvm_open(&recording.jvm, pid, error) &&
			       (has_our_arguments(pid) || ask_to_start(plan, &recording, error));
	LIST_ADD(recordings, recording);
	return recording.is_running;
}

static int open_our_tmp(void)
{
	static int tmp = -1;

	return tmp >= 0 ? tmp : (tmp = open("/tmp", O_PATH | O_CLOEXEC));
}

static bool begin(const struct plan *plan, struct error *error)
{
	const struct target *target = plan->target;

	if (target->is_command) {
		pids_add(&family.members, target->launch.pid);
		joins_late = !target->command.count;
		return !target->command.count || make_folder(plan, open_our_tmp(), name, error);
	}
	for (size_t i = 0; i < target->named; i++)
		if (!start(plan, target->pids.items[i], error))
			return false;
	return true;
}

static bool is_known(pid_t pid)
{
	for (size_t i = 0; i < recordings.count; i++)
		if (recordings.items[i].jvm.process.pid == pid &&
		    watch_is_alive(recordings.items[i].jvm.process))
			return true;
	return false;
}

static void join(const struct plan *plan, pid_t pid)
{
	struct error reason;

	if (start(plan, pid, &reason))
		joins_late |= !has_our_arguments(pid);
	else if (!watch_await(watch_of(pid), LOOK_MS)) /* Else it was only exiting. */
		profiler_remark("the methods of one JVM are not recorded, as %s", reason.text);
}

static void look(const struct plan *plan)
{
	if (family.members.count)
		family_update(&family);
	for (size_t i = 0; i < family.members.count; i++) {
		pid_t pid = family.members.items[i];

		if (!is_known(pid) && process_has_mapped(pid, "/libjvm.so") &&
		    hotspot_has_started(pid))
			join(plan, pid);
	}
	for (size_t i = 0; plan->options->mode->off_cpu && i < recordings.count; i++)
		if (!has_virtual_threads)
			has_virtual_threads = hotspot_thread(recordings.items[i].jvm.process.pid,
							     "VirtualThread-");
}

/* A JVM that is exiting may not answer, but then it writes its recording by itself. */
static bool stop(const struct recording *recording, struct error *error)
{
	const struct jvm *jvm = &recording->jvm;
	struct error reason;

	return !recording->is_running || !watch_is_alive(jvm->process) ||
	       jvm_ask(jvm, PATH_OF("JFR.stop name=%s", name), "Stopped recording", &reason) ||
	       watch_await(jvm->process, EXIT_PATIENCE_MS) ||
	       error_set(error, "%s, so its recording '%s' goes on", reason.text, name);
}

static bool collect(const struct recording *recording, int capture, struct error *error)
{
	const struct jvm *jvm = &recording->jvm;

	if (!recording->has_folder || !user_assume(&jvm->user))
		return true;

	bool ok = jfr_folder_collect(jvm->tmp, FOLDER_OF(jvm->process.pid), capture, error);

	user_resume();
	return ok;
}

static void remark_on_gaps(const struct plan *plan)
{
	if (joins_late && !plan->options->mode->on_cpu)
		profiler_remark(
			"a JVM that is not the command itself is recorded only from about a "
			"second after its start; run java directly to see all of it");
	if (has_virtual_threads)
		profiler_remark(
			"virtual threads park unseen, so this lacks most of their waits: draw "
			"the FILE of `jcmd PID Thread.dump_to_file FILE`, which has them all");
}

static bool end(const struct plan *plan, bool abandoned, struct error *error)
{
	const struct target *target = plan->target;
	int capture = abandoned ? -1 : STDOUT_FILENO;
	bool ok = true;

	/* A JVM that is still starting would fail if its folder went. */
	if (abandoned && target->command.count && !is_known(target->launch.pid)) {
		hotspot_await_start(target->launch.pid);
		start(plan, target->launch.pid, &ERROR_INIT);
	}
	for (size_t i = 0; i < recordings.count; i++) {
		ok &= stop(&recordings.items[i], error);
		ok &= collect(&recordings.items[i], capture, error);
	}
	remark_on_gaps(plan);
	return (!target->command.count ||
		jfr_folder_collect(open_our_tmp(), name, capture, error)) &&
	       ok;
}

static void show(const struct plan *plan, const char *capture, struct buffer *out)
{
	const struct target *target = plan->target;

	for (size_t i = 0; i < target->named; i++) {
		pid_t pid = target->pids.items[i];
		const char *folder = target->command.count ? name : FOLDER_OF(pid);

		buffer_printf(out, "mkdir /tmp/%s; cat > /tmp/%s/" JFR_SETTINGS " <<'SETTINGS'\n",
			      folder, folder);
		jfr_add_settings(plan->options, out);
		buffer_add_string(out, "SETTINGS\n");
		if (target->command.count)
			continue;
		buffer_printf(out, "jcmd %d '", pid);
		add_start_request(out, pid);
		buffer_printf(out, "'\njcmd %d JFR.stop name=%s\n", pid, name);
	}
	buffer_printf(out, "cat /tmp/%s*/*.jfr >", name);
	command_show((const char *[]){ capture, NULL }, out);
	buffer_add_byte(out, '\n');
}

const struct profiler jfr_profiler = {
	.begin = begin,
	.look = look,
	.look_ms = LOOK_MS,
	.end = end,
	.show = show,
	.silence = "no Java code did that for long enough, or the JVM was killed; "
		   "--native records the JVM's own work",
};
