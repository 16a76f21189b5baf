#include "formats/perf/data/handover.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/io/process.h"
#include "common/io/unpack/zstd.h"
#include "common/symbols/binary.h"
#include "formats/perf/text/text.h"

/* In sample_regs_user. */
#define X86_BP_SP_IP UINT64_C(0x1c0)
#define ARM64_FP_LR_SP_PC (UINT64_C(0xf) << 29)

static const char *reason_in_event(const struct event_spec *spec, uint16_t machine)
{
	const struct perf_event_attr *attr = &spec->attr;
	uint64_t needed = machine == EM_AARCH64 ? ARM64_FP_LR_SP_PC : X86_BP_SP_IP;

	if (event_spec_has(spec, PERF_SAMPLE_BRANCH_STACK) &&
	    attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK)
		return "has LBR call stacks";
	if (attr_flags(attr) & ATTR_DEFER_CALLCHAIN)
		return "has deferred call chains";
	if (strcmp(spec->name, "offcpu-time") == 0)
		return "has samples from 'perf record --off-cpu'";
	if (event_spec_has(spec, PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER) &&
	    (!machine || (event_spec_has(spec, PERF_SAMPLE_STACK_USER) &&
			  (attr->sample_regs_user & needed) != needed)))
		return "needs unwinding, which we do only for x86-64 and arm64 programs";
	return NULL;
}

static bool is_foreign(const struct recording *recording)
{
	struct utsname system;

	return recording->swapped ||
	       (!recording_machine(recording) && recording->architecture.len &&
		uname(&system) == 0 &&
		!span_is(buffer_span(&recording->architecture), system.machine));
}

const char *handover_reason(const struct recording *recording)
{
	const char *reason = NULL;

	if (is_foreign(recording))
		return "is from another architecture";
	if (recording->hardware_trace)
		return "has a hardware trace";
	if (recording->in_folder)
		return "is spread over a folder";
	if (!binary_supported())
		return "needs elfutils, which is not installed or was left out of this build";
	if (recording->compressed && !zstd_supported())
		return "needs libzstd, which is not installed or was left out of this build";
	for (size_t i = 0; !reason && !recording->is_builtin && i < recording->specs.count; i++)
		reason = reason_in_event(&recording->specs.items[i], recording_machine(recording));
	return reason;
}

struct command {
	const char *words[20];
	size_t count;
	char depth[16];
};

static void add_option(struct command *command, const char *option, const char *value)
{
	command->words[command->count++] = option;
	command->words[command->count++] = value;
}

/* Any -F makes perf drop a tracepoint's call chain, unless that is asked for too. */
static void add_fields(struct command *command, const struct event_specs *specs)
{
	bool tracepoint_chains = false, dwarf = false;
	unsigned depth = 0;

	for (size_t i = 0; i < specs->count; i++) {
		const struct event_spec *spec = &specs->items[i];

		tracepoint_chains |= spec->attr.type == PERF_TYPE_TRACEPOINT && spec->shows_ip;
		dwarf |= event_spec_has(spec, PERF_SAMPLE_STACK_USER);
		depth = event_spec_depth(spec) > depth ? event_spec_depth(spec) : depth;
	}
	/* With no events to go by, only the default is safe. */
	if (specs->count == 0)
		return;
	add_option(command, "-F", tracepoint_chains ? "+pid,+ip,+sym,+symoff,+dso" : "+pid");
	snprintf(command->depth, sizeof(command->depth), "%u", depth);
	add_option(command, "--max-stack", command->depth);
	if (!dwarf) /* From version 7, perf would add inlined calls to these chains too. */
		command->words[command->count++] = "--no-inline";
}

static void compose(struct command *command, const struct perf_options *options, const char *path,
		    const struct recording *recording)
{
	add_option(command, "perf", "script");
	add_option(command, "--force", "--show-lost-events");
	add_option(command, "-i", path);
	add_fields(command, &recording->specs);
	if (options->symfs)
		add_option(command, "--symfs", options->symfs);
	if (options->kallsyms)
		add_option(command, "--kallsyms", options->kallsyms);
	if (options->off_cpu)
		command->words[command->count++] = "--show-switch-events";
}

/* Closes `fd`. */
static bool read_text(struct perf_run *run, struct load *load, int fd, struct error *error)
{
	struct input text;

	if (!input_adopt(&text, fd, "the output of perf script", error))
		return false;

	bool ok = text_read(run, load, &text, error);

	input_close(&text);
	return ok;
}

/* The folder that holds the input, for a recording whose other files lie beside it. */
static char *folder_of(const struct input *in)
{
	char link[32];

	snprintf(link, sizeof(link), "/proc/self/fd/%d", in->fd);

	char *path = realpath(link, NULL), *slash = path ? strrchr(path, '/') : NULL;

	if (slash)
		slash[1] = '\0';
	return path;
}

bool handover_read(struct perf_run *run, struct load *load, const struct input *in,
		   const struct recording *recording, struct error *error)
{
	const char *reason = handover_reason(recording);
	char *folder = recording->in_folder ? folder_of(in) : NULL;
	struct command command = { 0 };
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC) != 0)
		die("cannot make a pipe (%m)");
	compose(&command, perf_run_options(run), folder ? folder : "/dev/stdin", recording);

	bool started = process_start(
		&pid, command.words,
		(struct process_setup){ .in = in->fd, .out = ends[1], .err = STDERR_FILENO },
		error);

	close(ends[1]);
	free(folder);
	if (!started) {
		close(ends[0]);
		return error_set(error, "%s %s, so it takes perf to read it: %s", in->name, reason,
				 error->text);
	}
	report_remark(load->report, "%s %s, so 'perf script' is reading it", in->name, reason);

	bool ok = read_text(run, load, ends[0], error);
	int status = process_wait(pid);

	if (ok && status != 0) {
		report_remark(load->report,
			      "'perf script' ended with status %d, so samples may be missing",
			      status);
		load->report->damaged = true;
	}
	return ok;
}
