#include "record/sources/runtimes/java/jfr.h"

#include <endian.h>
#include <unistd.h>

#include "common/base/workers.h"
#include "record/sources/runtimes/family.h"
#include "record/sources/runtimes/java/blend.h"
#include "record/sources/runtimes/java/recordings.h"
#include "record/sources/runtimes/java/settings.h"
#include "record/sources/runtimes/java/waits.h"
#include "record/system/file.h"
#include "record/system/machine.h"

#define UNNAMED_WORTH_A_WORD 0.1
#define BLIND "before JDK 25 it is blind in intrinsics, such as those for SHA and arraycopy"
#define RECORDER_FRAMES "^(JFR[ _]|Attach[ _]Listener$|jdk\\.jfr\\.)"
#define JVMS_OWN_THREADS \
	"^(Finalizer|Common-Cleaner|Reference Handler|DestroyJavaVM|SIG\\w+ handler)$"

bool jfr_has_mode(const struct mode *mode)
{
	return mode->id == MODE_CPU || mode->id == MODE_OFFCPU || mode->id == MODE_MEMORY;
}

#define IN_JDK(launcher, part)                                                        \
	PATH_OF("%.*s/../" part, (int)span_find_last(span_of((launcher)->path), '/'), \
		(launcher)->path)

/* The recorder announces its start on the program's stdout. From JDK 17 on it does so through the
 * JVM's log, and -Xlog silences that; JDK 8 would refuse that flag. */
static const char *flag_against_greeting(const struct code_file *launcher)
{
	const char *key = "JAVA_VERSION=\"";
	struct buffer release = { 0 };
	uint64_t major = 0;

	file_read(IN_JDK(launcher, "release"), &release);

	struct span version = span_from(buffer_span(&release),
					span_search(buffer_span(&release), key));

	span_strip_prefix(&version, key);
	span_to_decimal(span_before(version, span_leading(version, is_digit)), &major);
	buffer_release(&release);
	return major >= 17 ? "-Xlog:jfr*=error" : "-XX:+DisplayVMOutputToStderr";
}

/* The index of the word after the launcher's name, or 0 if it is not found. `env NAME=VALUE` may
 * come first, unless it changes PATH and so perhaps which launcher runs. */
static size_t first_argument(const char *const words[], const struct code_file *launcher)
{
	size_t at = 0;

	if (span_is(span_basename(span_of(words[0])), "env"))
		for (at++; words[at] && strchr(words[at], '=') && *words[at] != '-' &&
			   !span_starts(span_of(words[at]), "PATH=");)
			at++;

	char *path = words[at] ? command_find(words[at]) : NULL;
	bool is_launcher = path && file_same(path, launcher->path);

	free(path);
	return is_launcher ? at + 1 : 0;
}

static bool prepare_command(struct target *target, const char *const words[], struct error *error)
{
	const struct program *program = &target->programs[0];
	const struct code_file *launcher = program->count ? program->files[0] : NULL;
	size_t at = launcher && code_file_is_jvm(launcher) ? first_argument(words, launcher) : 0;
	bool is_java = at && strcmp(launcher->name, "java") == 0;
	const char *prefix = is_java ? "" : "-J";

	if (!is_java && !(at && strcmp(launcher->name, "javac") == 0))
		return true;
	if (access(IN_JDK(launcher, "lib/jfr"), F_OK) != 0 &&
	    access(IN_JDK(launcher, "jre/lib/jfr"), F_OK) != 0)
		return error_set(error, "this Java has no flight recorder: use a whole JDK");
	for (size_t i = 0; i < at; i++)
		command_add(&target->command, words[i]);
	command_printf(&target->command, "%s%s", prefix, flag_against_greeting(launcher));
	recordings_add_arguments(&target->command, prefix);
	command_add_all(&target->command, words + at);
	return true;
}

bool jfr_prepare(struct target *target, const struct record_options *options, struct error *error)
{
	recordings_choose_name();
	if (options->command)
		return prepare_command(target, options->command, error);
	for (size_t i = 0; i < target->named; i++) {
		pid_t pid = target->pids.items[i];

		if (!process_has_mapped(pid, "/libjvm.so"))
			return error_set(error, "process %d is no JVM", pid);
		if (!options->dry_run && !recordings_are_possible(pid, error))
			return false;
	}
	return true;
}

static void jfr_plan(struct plan *plan)
{
	enum mode_id mode = plan->options->mode->id;

	plan->reading.metric = mode == MODE_CPU ? "cpu" : mode == MODE_OFFCPU ? "offcpu" : "alloc";
	plan->reading.by_thread = true;
	plan->ignored = mode == MODE_OFFCPU ? RECORDER_FRAMES "|" JVMS_OWN_THREADS :
					      RECORDER_FRAMES;
	if (mode != MODE_CPU)
		return;
	plan->native_options = alloc_zeroed(1, sizeof(*plan->native_options));
	*plan->native_options = *plan->options;
	plan->native_options->frequency = profiler_frequency(plan->options);
	/* The C library has no frame pointers. */
	plan->native_options->call_graph = CALL_GRAPH_DWARF;
}

static void jfr_advise(const struct plan *plan)
{
	if (!plan->target->is_command)
		message("the flight recorder's threads, and some 50 MB, stay in the JVM until it exits; "
			"--native leaves it alone");
	else if (plan->target->command.count)
		message("gave the command the arguments that start its flight recorder, as --dry-run "
			"shows them");
	if (plan->native_options && !plan->beside) {
		struct error reason = { "the built-in sampler does not work here" };

		machine_allows(REACH_USER, &reason);
		message("garbage collection, compiling and native code are left out, as %s",
			reason.text);
	} else if (plan->beside && plan->options->keep) {
		message("the kept file has only the recorder's samples of Java code; a .pprof from -o has all");
	}
}

/* When the earliest recording in the capture began, since 1970; or 0. */
static uint64_t find_start(int capture)
{
	enum { SIZE = 1, START_TIME = 4, WORDS }; /* Of a chunk's header. */
	uint64_t header[WORDS], earliest = 0;

	for (off_t at = 0; pread(capture, header, sizeof(header), at) == sizeof(header);
	     at += (off_t)be64toh(header[SIZE])) {
		if (!earliest || be64toh(header[START_TIME]) < earliest)
			earliest = be64toh(header[START_TIME]);
		if (be64toh(header[SIZE]) < sizeof(header) || be64toh(header[SIZE]) > UINT32_MAX)
			break;
	}
	return earliest;
}

static void tell_of_gaps(const struct plan *plan, struct blend_gaps gaps, weight_t total)
{
	double share = gaps.unnamed ? weight_to_double(gaps.unnamed) / weight_to_double(total) : 0;

	if (share >= UNNAMED_WORTH_A_WORD)
		message("%.0f%% of the samples are in " BLEND_UNNAMED
			" that the flight recorder did not see: %s",
			100 * share,
			gaps.is_blind ?
				BLIND :
			plan->target->is_command && !plan->target->command.count ?
				"it joins a JVM about a second after its start; run java directly" :
				"it misses brief threads and JVMs");
	if (gaps.misses_most && !gaps.is_blind)
		message("the flight recorder caught only %zu%% of the samples in Java code, and the "
			"others took the nearest stack. That is sound if a busy machine or a high -F "
			"held it up, but " BLIND,
			100 * gaps.seen / gaps.within_reach);
}

static bool blend_with_native(const struct plan *plan, struct outcome *outcome, struct view *view,
			      struct error *error)
{
	struct blend_options options = {
		.clock_offset = machine_time(CLOCK_REALTIME) - machine_time(CLOCK_MONOTONIC),
		.period = jfr_period_ms(plan->options) * (NANOSECONDS / 1000),
		/* Until then, a JVM with our arguments does little but set its recorder up. */
		.start = plan->target->command.count ? find_start(outcome->capture) : 0,
		.cpus = plan->options->frequency_given ? 0 : workers_count(0),
		.may_join_late = plan->target->is_command,
	};
	struct blend_gaps gaps;

	if (options.start > outcome->end + options.clock_offset) /* The clock was set back. */
		options.start = 0;
	outcome->silence = NULL;
	if (!blend(view, &outcome->native, options, &gaps, error))
		return false;

	if (!plan->options->was_advised)
		tell_of_gaps(plan, gaps, view->total);
	return true;
}

static bool jfr_read(const struct plan *plan, struct outcome *outcome, struct view *view,
		     struct error *error)
{
	unsigned wants = view->profile->wants &= ~WANTS_ALL_METRICS;

	if (plan->options->mode->id == MODE_OFFCPU)
		return waits_load(plan, outcome, view, error);
	view->profile->wants |= plan->beside ? WANTS_SAMPLES : 0;

	bool ok = profiler_load(plan, outcome, WEIGHT_ONE, view, error);

	view->profile->wants = wants;
	return ok && (!plan->beside || blend_with_native(plan, outcome, view, error));
}

const struct backend jfr_backend = {
	.name = "JFR",
	.steering =
		"Each JVM writes its recording when that is stopped, or as it exits. record sends "
		"jcmd's requests itself.",
	.remedies = (const struct remedy[]){ { 0 } },
	.plan = jfr_plan,
	.advise = jfr_advise,
	.read = jfr_read,
	.profiler = &jfr_profiler,
};
