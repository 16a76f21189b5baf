#include "formats/perf/options.h"

#include <errno.h>
#include <unistd.h>

#include "common/symbols/binary.h"
#include "formats/perf/fields.h"
#include "formats/perf/text/header.h"

static bool parse_seconds(struct span text, uint64_t *microseconds, struct error *error)
{
	return header_parse_time(text, microseconds) ||
	       error_set(error, "'%.*s' is not a time in seconds, as perf script prints them",
			 SPAN_ARG(text));
}

static bool parse_until(const char *text, void *target, struct error *error)
{
	return parse_seconds(span_of(text), target, error);
}

static bool parse_range(const char *text, void *target, struct error *error)
{
	struct time_range *range = target;
	struct span rest = span_of(text);

	if (!span_has(rest, ','))
		return error_set(error, "'%s' is not START,END (either may be empty)", text);

	struct span start = span_trim(span_split(&rest, ',')), end = span_trim(rest);

	*range = (struct time_range){ 0, UINT64_MAX, true };
	if ((start.len && !parse_seconds(start, &range->start, error)) ||
	    (end.len && !parse_seconds(end, &range->end, error)))
		return false;
	return range->start <= range->end || error_set(error, "'%s' ends before it starts", text);
}

static bool parse_weight(const char *text, void *target, struct error *error)
{
	return fields_check(text, error) && cli_string(text, target, error);
}

static bool parse_path(const char *text, void *target, struct error *error)
{
	if (access(text, R_OK) != 0)
		return error_set(error, "cannot read '%s' (%s)", text, strerror(errno));
	return cli_string(text, target, error);
}

static void check_combination(const struct perf_options *options)
{
	if (options->samples + options->off_cpu + (options->weight != NULL) > 1)
		cli_usage_error("choose one of --samples, --weight, --off-cpu and --hot-cold");
	if (options->until && !options->off_cpu)
		cli_usage_error("--until needs --off-cpu or --hot-cold");
	if (options->event_filter && options->off_cpu)
		cli_usage_error("--off-cpu and --hot-cold choose their own events; "
				"leave out --event-filter");
}

struct cli_operands perf_options_parse(struct perf_options *options, struct collapse *run, int argc,
				       char **argv)
{
	bool all = false;
	const struct cli_option table[] = {
		CLI_HEADING("The root frame"),
		CLI_FLAG("pid", &options->pid, "add the process id: comm-812", .perl = true),
		CLI_FLAG("tid", &options->tid, "add the process and thread ids: comm-812/815",
			 .perl = true),
		CLI_FLAG("no-comm", &options->no_comm, "leave the root frame out"),

		CLI_HEADING("Frames"),
		CLI_FLAG("kernel", &options->kernel, "mark kernel frames with _[k]", .perl = true),
		CLI_FLAG("jit", &options->jit, "mark JIT-compiled frames with _[j]", .perl = true),
		CLI_FLAG("all", &all, "both --kernel and --jit", .perl = true),
		CLI_FLAG("addrs", &options->addrs, "show the address of a frame with no symbol",
			 .perl = true),
		CLI_FLAG("modules", &options->modules,
			 "put the module before the name: libc.so.6`malloc"),
		CLI_FLAG("srcline", &options->srcline,
			 "add the file and line from 'perf script -F +srcline'", .perl = true),
		CLI_FLAG("inline", &options->inlines,
			 "add inlined calls, from the debug information of the binaries",
			 .perl = true),
		CLI_FLAG("context", &options->context, "with --inline, add the file and line",
			 .perl = true),

		CLI_HEADING("Symbols, for perf.data and --inline"),
		CLI_CUSTOM("symfs", "DIR", parse_path, &options->symfs,
			   "look for binaries under DIR rather than under /"),
		CLI_CUSTOM("kallsyms", "FILE", parse_path, &options->kallsyms,
			   "take the kernel's symbols from this copy of /proc/kallsyms"),

		CLI_HEADING("Samples and weights"),
		CLI_STRING("event-filter", "EVENT", &options->event_filter,
			   "keep this event (default: the first counter seen)", .perl = true),
		CLI_CUSTOM("time", "START,END", parse_range, &options->time,
			   "keep this span, in seconds as perf script prints them"),
		CLI_FLAG("time-order", &options->time_order,
			 "print in order of time, for 'flamegraph --flamechart'"),
		CLI_FLAG("samples", &options->samples, "count samples rather than their periods"),
		CLI_CUSTOM("weight", "FIELD", parse_weight, &options->weight,
			   "weigh by a tracepoint's field, such as bytes_alloc"),
		CLI_FLAG("off-cpu", &options->off_cpu,
			 "weigh context switches by the microseconds until the thread ran again"),
		CLI_FLAG("hot-cold", &options->hot_cold,
			 "microseconds both on and off CPU; the latter are marked _[o]"),
		CLI_CUSTOM("until", "SECONDS", parse_until, &options->until,
			   "when the recording ended, for the threads that were still blocked"),
		COLLAPSE_OPTIONS(run),
		CLI_END,
	};
	const struct cli_command command = {
		.usage = "[OPTION]... [FILE]...",
		.summary = "Fold perf's samples into one line for each stack. Reads the text of\n"
			   "'perf script', or perf.data itself, from the files or stdin.",
		.options = table,
	};
	struct cli_operands files = cli_parse(argc, argv, &command);

	options->compat = run->compat;
	options->kernel |= all;
	options->jit |= all;
	options->off_cpu |= options->hot_cold;
	if (options->event_filter && !*options->event_filter)
		options->event_filter = NULL;
	check_combination(options);
	if (options->inlines && !binary_supported())
		die("--inline needs elfutils, which is not installed or was left out of this build");
	if (options->time_order)
		run->order = PROFILE_BY_ARRIVAL;
	return files;
}
