#include "record/sources/runtimes/jfr.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/tables/hash.h"
#include "record/sources/runtimes/runtime.h"
#include "record/sources/runtimes/steward.h"
#include "record/system/file.h"
#include "record/system/machine.h"

#define SETTINGS "settings.jfc"
#define STACK_DEPTH "stackdepth=2048" /* At the default of 64, most servers' roots are cut. */

enum { USUAL_PERIOD_MS = 10, COPY_SIZE = 1 << 30 };

/* Where a JVM finds its settings and leaves its recording. */
struct folder {
	int parent, fd;
};

/* The steward's. */
static struct folder *folders;
static size_t folder_count, folder_capacity;

bool jfr_has_mode(const struct mode *mode)
{
	return mode->id == MODE_CPU || mode->id == MODE_OFFCPU || mode->id == MODE_MEMORY;
}

/* Of the recording within the JVM, and of its folder in that JVM's /tmp. */
static const char *recording_name(void)
{
	static char name[64];

	if (!*name) /* A hash differs from run to run, so nobody can take the name first. */
		snprintf(name, sizeof(name), "flamekit-%d-%08" PRIx32, getpid(),
			 (uint32_t)hash_bytes(name, 0));
	return name;
}

/* With no `file`, each JVM names its own as it exits. */
static void add_arguments(struct buffer *out, char separator, const char *file)
{
	const char *name = recording_name();

	buffer_printf(out, "name=%s%csettings=/tmp/%s/" SETTINGS "%cfilename=/tmp/%s/%s%c", name,
		      separator, name, separator, name, file, separator);
	/* With no limit given, the JVM keeps only the last 250 MB. */
	buffer_printf(out, "dumponexit=true%cmaxsize=0", separator);
}

void jfr_add_flags(struct buffer *flags)
{
	/* Without the log's flag the JVM greets on stdout. Without the next two, it blames the time
	 * of an inlined method on the nearest safepoint. */
	buffer_printf(flags,
		      "-Xlog:jfr*=error -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints "
		      "-XX:FlightRecorderOptions=" STACK_DEPTH ",repository=/tmp/%s "
		      "-XX:StartFlightRecording=",
		      recording_name());
	add_arguments(flags, ',', "");
}

/* jcmd calls by SIGQUIT, which would end any other process. */
static bool is_jvm(pid_t pid)
{
	return runtime_is_mapped(pid, "/libjvm.so");
}

/* That of the JVM's own JDK, or else any. Free it. */
static char *find_jcmd(pid_t jvm)
{
	char path[PATH_MAX] = "";
	struct span java = span_of(realpath(PATH_OF("/proc/%d/exe", jvm), path) ? path : "");
	struct stat status;

	/* We may be root, and must not run what the JVM's user has put beside it. */
	const char *beside = PATH_OF("%.*s/jcmd", (int)span_find_last(java, '/'), path);
	bool trusted = stat(beside, &status) == 0 &&
		       (status.st_uid == 0 || status.st_uid == geteuid());

	return command_find(trusted ? beside : "jcmd");
}

/* A JVM that is told to record, and cannot, does not start at all. */
static bool lacks_recorder(const struct code_file *file)
{
	char path[PATH_MAX];

	if (!runtime_is_in(file, RUNTIME_JAVA) || !realpath(file->path, path))
		return false;
	*strrchr(path, '/') = '\0';
	return access(PATH_OF("%s/../lib/jfr", path), F_OK) != 0;
}

bool jfr_can_record(const struct target *target, struct error *error)
{
	if (target->is_command)
		return !target_find(target, lacks_recorder) ||
		       error_set(error,
				 "this Java has no flight recorder: use a whole JDK, from 11 on");
	for (size_t i = 0; i < target->named; i++) {
		char *jcmd = find_jcmd(target->pids.items[i]);
		bool found = jcmd;

		free(jcmd);
		if (!is_jvm(target->pids.items[i]))
			return error_set(error, "process %d is no JVM", target->pids.items[i]);
		if (!found)
			return error_set(
				error,
				"jcmd is not installed: install a JDK, as with "
				"`apt install default-jdk-headless`, or have record start the JVM");
	}
	return true;
}

static void add_event(struct buffer *out, const char *event, const char *setting, const char *value)
{
	buffer_printf(
		out,
		"<event name=\"jdk.%s\"><setting name=\"enabled\">true</setting>"
		"<setting name=\"stackTrace\">true</setting><setting name=\"%s\">%s</setting></event>\n",
		event, setting, value);
}

static void add_settings(const struct record_options *options, struct buffer *out)
{
	static const char *const waits[] = { "JavaMonitorEnter", "JavaMonitorWait", "ThreadPark",
					     "ThreadSleep",	 "SocketRead",	    "SocketWrite",
					     "FileRead",	 "FileWrite",	    "FileForce" };
	unsigned period = options->frequency_given ? 1000 / options->frequency : USUAL_PERIOD_MS;

	buffer_add_string(out, "<configuration version=\"2.0\">\n");
	add_event(out, "DataLoss", "threshold", "0 ms");
	if (options->mode->id == MODE_CPU)
		add_event(out, "ExecutionSample", "period", PATH_OF("%u ms", period ? period : 1));
	for (size_t i = 0; options->mode->id == MODE_OFFCPU && i < COUNT_OF(waits); i++)
		add_event(out, waits[i], "threshold", "100 us");
	if (options->mode->id == MODE_MEMORY) {
		add_event(out, "ObjectAllocationInNewTLAB", "threshold", "0 ms");
		add_event(out, "ObjectAllocationOutsideTLAB", "threshold", "0 ms");
	}
	buffer_add_string(out, "</configuration>\n");
}

static int open_folder(int parent, const char *name)
{
	return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* The folder is given to the JVM's user only once we have filled it, and is known by its
 * descriptor from then on, so that no link of theirs can lead us elsewhere. `jvm` is 0 for a
 * command. */
static bool make_folder(const struct plan *plan, pid_t jvm, struct error *error)
{
	const char *name = recording_name(),
		   *tmp = jvm ? PATH_OF("/proc/%d/root/tmp", jvm) : "/tmp";
	struct folder folder = { open(tmp, O_PATH | O_DIRECTORY | O_CLOEXEC), -1 };
	struct output settings = { .name = "the JVM's settings" };
	struct stat process;

	/* JVMs that share a /tmp share the folder too. */
	if (folder_count && faccessat(folder.parent, name, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
		return true;
	if (mkdirat(folder.parent, name, 0700) != 0 ||
	    (folder.fd = open_folder(folder.parent, name)) < 0)
		return error_set(error, "cannot make a folder in %s: %s", tmp, strerror(errno));
	ARRAY_RESERVE(folders, folder_capacity, folder_count + 1);
	folders[folder_count++] = folder;
	settings.fd = openat(folder.fd, SETTINGS, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
	add_settings(plan->options, &settings.pending);
	fchmod(settings.fd, 0644);
	if (!output_close(&settings, error))
		return false;
	return !jvm || stat(PATH_OF("/proc/%d", jvm), &process) != 0 ||
	       fchown(folder.fd, process.st_uid, (gid_t)-1) == 0 ||
	       error_set(error, "the JVM is another user's: run as that user, or as root");
}

/* jcmd exits with 0 whatever the JVM makes of a request, so its answer must hold `success`. */
static bool ask(pid_t jvm, const char *request, const char *success, struct error *error)
{
	char *jcmd = find_jcmd(jvm);
	struct buffer answer = { 0 };

	if (jcmd)
		command_run((const char *[]){ jcmd, PATH_OF("%d", jvm), request, NULL }, &answer);

	bool ok = span_contains(buffer_span(&answer), success) ||
		  error_set(error, "%s", buffer_string(&answer));

	buffer_release(&answer);
	free(jcmd);
	return ok;
}

static void add_start(struct buffer *request, pid_t jvm)
{
	buffer_add_string(request, "JFR.configure " STACK_DEPTH "\nJFR.start ");
	add_arguments(request, ' ', PATH_OF("%d.jfr", jvm));
}

static bool start_recording(const struct plan *plan, pid_t jvm, struct error *error)
{
	struct buffer request = { 0 };

	add_start(&request, jvm);

	bool ok = make_folder(plan, jvm, error) &&
		  ask(jvm, buffer_string(&request), "Started recording", error);

	buffer_release(&request);
	return ok;
}

static bool begin(const struct plan *plan, struct error *error)
{
	const struct target *target = plan->target;

	if (target->is_command)
		return make_folder(plan, 0, error);
	for (size_t i = 0; i < target->named; i++)
		if (!start_recording(plan, target->pids.items[i], error))
			return false;
	return true;
}

/* A command's JVMs have as a rule ended, and written their recordings as they did. */
static void stop_recordings(const struct target *target, bool abandoned)
{
	struct pids jvms = { 0 };

	for (size_t i = 0; i < target->named && (abandoned || !target->is_command); i++)
		pids_add(&jvms, target->pids.items[i]);
	if (target->is_command)
		pids_add_descendants(&jvms);
	for (size_t i = 0; i < jvms.count; i++)
		if (is_jvm(jvms.items[i]))
			ask(jvms.items[i], PATH_OF("JFR.stop name=%s", recording_name()), "",
			    &ERROR_INIT);
	pids_release(&jvms);
}

/* A recording is a run of chunks, so several make one. */
static bool add_to_capture(int folder, const char *name, struct error *error)
{
	int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	ssize_t copied;

	while ((copied = sendfile(STDOUT_FILENO, fd, NULL, COPY_SIZE)) > 0)
		;
	if (copied < 0)
		error_set(error, "cannot copy the JVM's recording: %s", strerror(errno));
	file_close(&fd);
	return copied == 0;
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

/* A JVM that was killed leaves a subfolder with its chunks so far. The last is unfinished, and must
 * end the capture: it does, as the JVM names each by its time. */
static bool empty_folder(int folder, bool is_wanted, bool with_subfolders, struct error *error)
{
	struct dirent **entries = NULL;
	int count = scandirat(folder, ".", &entries, is_visible, alphasort);
	bool ok = true;

	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;

		if (is_wanted && span_ends(span_of(name), ".jfr"))
			ok &= add_to_capture(folder, name, error);
		unlinkat(folder, name, 0);
	}
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;
		int inner = with_subfolders ? open_folder(folder, name) : -1;

		if (inner >= 0) {
			ok &= empty_folder(inner, is_wanted, false, error);
			unlinkat(folder, name, AT_REMOVEDIR);
			close(inner);
		}
		free(entries[i]);
	}
	free(entries);
	return ok;
}

static bool end(const struct plan *plan, bool abandoned, struct error *error)
{
	bool ok = true;

	stop_recordings(plan->target, abandoned);
	for (struct folder *folder = folders; folder < folders + folder_count; folder++) {
		ok &= empty_folder(folder->fd, !abandoned, true, error);
		unlinkat(folder->parent, recording_name(), AT_REMOVEDIR);
	}
	return ok;
}

static void show(const struct plan *plan, const char *capture, struct buffer *out)
{
	const struct target *target = plan->target;
	const char *name = recording_name();

	buffer_printf(out, "mkdir /tmp/%s; cat > /tmp/%s/" SETTINGS " <<'SETTINGS'\n", name, name);
	add_settings(plan->options, out);
	buffer_add_string(out, "SETTINGS\n");
	for (size_t i = 0; !target->is_command && i < target->named; i++) {
		buffer_printf(out, "jcmd %d '", target->pids.items[i]);
		add_start(out, target->pids.items[i]);
		buffer_printf(out, "'\njcmd %d JFR.stop name=%s\n", target->pids.items[i], name);
	}
	buffer_printf(out, "cat /tmp/%s/*.jfr >", name);
	command_show((const char *[]){ capture, NULL }, out);
	buffer_add_byte(out, '\n');
}

static void jfr_plan(struct plan *plan)
{
	enum mode_id mode = plan->options->mode->id;

	recording_name(); /* Before the steward forks. */
	plan->reading.metric = mode == MODE_CPU ? "cpu" : mode == MODE_OFFCPU ? "offcpu" : "alloc";
	plan->reading.by_thread = true;
	plan->ignored = "^(JFR |jdk\\.jfr\\.)"; /* The recorder's own work. */
}

static void jfr_advise(const struct plan *plan)
{
	if (plan->options->mode->id == MODE_OFFCPU)
		message("the JVM tells of a wait when it ends: for threads that never wake, "
			"draw `jstack PID | flamegraph`");
}

static bool jfr_read(const struct plan *plan, struct outcome *outcome, struct profile *profile,
		     struct error *error)
{
	bool waits = plan->options->mode->id == MODE_OFFCPU;

	return steward_load(plan, outcome, weight_of(waits ? NANOSECONDS_PER_MICROSECOND : 1),
			    profile, error);
}

static const struct remedy remedies[] = {
	{ "AttachNotSupported",
	  "the JVM does not answer jcmd: have record start it, or use --native" },
	{ "jdk.jfr not found", "this Java has no flight recorder: use a whole JDK, or --native" },
	{ 0 },
};

const struct backend jfr_backend = {
	.name = "JFR",
	.steering = "The JVM writes its recording when that is stopped, or as it exits.",
	.remedies = remedies,
	.plan = jfr_plan,
	.advise = jfr_advise,
	.read = jfr_read,
	.steward =
		&(const struct steward){
			.begin = begin,
			.end = end,
			.show = show,
			.silence = "no Java code did that for long enough, or the JVM was killed; "
				   "--native records the JVM's own work",
		},
};
