#include "record/options.h"

#include "common/symbols/binary.h"
#include "flamegraph/color/palette.h"
#include "record/session/backends.h"
#include "record/sources/runtimes/runtime.h"
#include "record/system/file.h"
#include "record/system/machine.h"
#include "record/target/probe-points.h"

enum {
	/* Primes near round numbers, so that sampling does not fall in step with a timer. */
	PROCESS_FREQUENCY = 499,
	MACHINE_FREQUENCY = 97,
	ALWAYS_ON_FREQUENCY = 19,
	MAX_FREQUENCY = 100000,
	MAX_SUBTITLE = 120,
	MAX_SECONDS = 1000000000,
};

static bool parse_mode(const char *text, void *target, struct error *error)
{
	for (size_t i = 0; i < MODE_COUNT; i++) {
		if (strcmp(text, modes[i].name) == 0) {
			*(const struct mode **)target = &modes[i];
			return true;
		}
	}
	return error_set(error,
			 "'%s' is not one of cpu, offcpu, offwake, hotcold, memory, leaks, peak, "
			 "faults, kmem, calls, latency and event",
			 text);
}

static bool parse_backend(const char *text, void *target, struct error *error)
{
	for (size_t i = 0; i < BACKEND_COUNT; i++) {
		if (strcmp(text, backends[i]->name) == 0) {
			*(const struct backend **)target = backends[i];
			return true;
		}
	}
	return error_set(error, "'%s' is not one of builtin, perf, bpftrace and stap", text);
}

static bool parse_runtime(const char *text, void *target, struct error *error)
{
	for (enum runtime runtime = RUNTIME_JAVA; runtime < RUNTIME_COUNT; runtime++) {
		if (strcmp(text, runtime_name(runtime)) == 0) {
			*(enum runtime *)target = runtime;
			return true;
		}
	}
	return error_set(error, "'%s' is not one of java, node, python and dotnet", text);
}

static bool parse_pids(const char *text, void *target, struct error *error)
{
	struct span rest = span_of(text);

	do {
		struct span field = span_trim(span_split(&rest, span_has(rest, ',') ? ',' : '\n'));
		uint64_t pid;

		/* Blanks and newlines part ids too, as pidof and pgrep print them. */
		do {
			if (!span_to_decimal(span_take_word(&field), &pid) || !pid || pid > INT_MAX)
				return error_set(error, "'%s' is not a list of process ids", text);
			pids_add(target, (pid_t)pid);
		} while (field.len);
	} while (rest.len);
	return true;
}

/* perf takes several, so a second one must not replace the first in silence. */
static bool parse_single(const char *text, void *target, struct error *error)
{
	return *(const char **)target ? error_set(error, "a graph shows one, so give it once") :
					cli_string(text, target, error);
}

static bool parse_seconds(const char *text, void *target, struct error *error)
{
	double *seconds = target;

	return (cli_double(text, seconds, error) && *seconds > 0 && *seconds <= MAX_SECONDS) ||
	       error_set(error, "'%s' is not a positive number of seconds", text);
}

static bool parse_duration(const char *text, void *target, struct error *error)
{
	return clock_parse_length(span_of(text), target) ||
	       error_set(error, "'%s' is not a time with its unit, such as 50ms, 200us or 1.5s",
			 text);
}

static bool parse_every(const char *text, void *target, struct error *error)
{
	uint64_t *length = target;

	return (clock_parse_length(span_of(text), length) && *length % CLOCK_MILLISECOND == 0) ||
	       error_set(error, "'%s' is not a time in whole ms or longer, such as 10s or 1m",
			 text);
}

static bool parse_retention(const char *text, void *target, struct error *error)
{
	static const char sizes[] = "KMGT";
	struct retention *retention = target;
	char *rest;
	double number = strtod(text, &rest);
	const char *size = *rest ? strchr(sizes, *rest) : NULL;

	if (size && (!rest[1] || strcmp(rest + 1, "B") == 0 || strcmp(rest + 1, "iB") == 0) &&
	    number >= 0.001 && number < 1e7) {
		retention->bytes =
			(uint64_t)(number * (double)(UINT64_C(1024) << 10 * (size - sizes)));
		return true;
	}
	return clock_parse_length(span_of(text), &retention->age) ||
	       error_set(error,
			 "'%s' is not an age such as 7d or 12h, or a size such as 500M or 2G",
			 text);
}

static bool parse_frequency(const char *text, void *target, struct error *error)
{
	unsigned *hertz = target;

	return (cli_unsigned(text, hertz, error) && *hertz > 0 && *hertz <= MAX_FREQUENCY) ||
	       error_set(error, "'%s' is not from 1 to %d samples a second", text, MAX_FREQUENCY);
}

static bool parse_call_graph(const char *text, void *target, struct error *error)
{
	struct record_options *options = target;
	struct span size = span_of(text);
	uint64_t bytes = 0;

	if (span_is(size, "fp"))
		options->call_graph = CALL_GRAPH_FP;
	else if (span_is(size, "lbr"))
		options->call_graph = CALL_GRAPH_LBR;
	else if (span_is(size, "dwarf") ||
		 (span_strip_prefix(&size, "dwarf,") && span_to_decimal(size, &bytes) && bytes &&
		  bytes <= MAX_STACK_BYTES))
		options->call_graph = CALL_GRAPH_DWARF;
	else
		return error_set(error, "'%s' is not fp, lbr, dwarf or dwarf,N for up to %d bytes",
				 text, MAX_STACK_BYTES);
	options->stack_bytes = (unsigned)bytes;
	return true;
}

static void add_output(struct destinations *outputs, struct destination output)
{
	LIST_ADD(*outputs, output);
}

static bool parse_output(const char *text, void *target, struct error *error)
{
	const struct destination folded = { .rendering = RENDER_FORMAT, .format = &folded_format };

	add_output(target, destination_for(text, folded));
	return true;
}

static void settle_outputs(struct record_options *options)
{
	struct error error;

	if (!options->outputs.count && !options->terminal && !options->live)
		parse_output("-", &options->outputs, NULL);
	for (size_t i = 0; i < options->outputs.count; i++) {
		struct destination *output = &options->outputs.items[i];

		if (options->format ? !destination_set_format(output, options->format, &error) :
				      !destination_check_suffix(*output, &error))
			cli_usage_error("%s: %s", options->format ? "--format" : "--output",
					error.text);
	}
	if (options->terminal)
		add_output(&options->outputs, (struct destination){ .rendering = RENDER_TERMINAL });
}

static bool parse_repeat(const char *text, void *target, struct error *error)
{
	return (cli_unsigned(text, target, error) && *(unsigned *)target > 0) ||
	       error_set(error, "'%s' is not a number of runs", text);
}

static void check_repeat(const struct record_options *options)
{
	const struct destination *output = options->outputs.items;

	if (!options->repeat)
		return;
	if (options->outputs.count != 1 || !output->path || !*output->path ||
	    output->format != &folded_format)
		cli_usage_error("--repeat needs one -o FOLDER for its runs, and no other output");
	if (options->keep)
		cli_usage_error("--keep saves one capture, so it does not go with --repeat");
	if (!options->command && options->seconds == 0)
		cli_usage_error("--repeat needs a command, or -d SECONDS to end each run");
}

static void settle_archive(struct record_options *options)
{
	const struct destination *output = options->outputs.items;
	enum mode_id mode = options->mode->id;

	if (!options->every && (options->retention.age || options->retention.bytes))
		cli_usage_error("--retain goes with --every");
	if (!options->every)
		return;
	if (options->live || options->repeat || options->keep || options->format)
		cli_usage_error("--every does not go with --live, --repeat, --keep or --format");
	if (options->outputs.count != 1 || !output->path || !*output->path ||
	    output->format != &folded_format)
		cli_usage_error("--every needs one -o FOLDER for its periods, and no other output");
	if (mode != MODE_CPU && mode != MODE_OFFCPU && mode != MODE_HOTCOLD)
		cli_usage_error("--every goes with --mode cpu, offcpu or hotcold");
	options->archive = output->path;
	options->outputs.count = 0;
}

static void check_live(const struct record_options *options)
{
	if (!options->live)
		return;
	if (options->repeat || shape_wants(&options->shape))
		cli_usage_error("--live does not go with --repeat, --where or --group-by");
	if (options->mode->id == MODE_LEAKS || options->mode->id == MODE_PEAK)
		cli_usage_error("--mode %s has its answer only at the end: leave out --live",
				options->mode->name);
	if (options->event && strchr(options->event, ','))
		cli_usage_error("--live shows one event");
}

static void check_source(const struct record_options *options)
{
	bool has_page = false;

	for (size_t i = 0; i < options->outputs.count; i++)
		has_page |= options->outputs.items[i].rendering == RENDER_HTML;
	if (options->graph.source.is_in_page && !has_page)
		cli_usage_error("--source is for a page: add -o FILE.html");
	if (options->graph.source.folders.count && !options->graph.source.is_in_page &&
	    !options->terminal && !options->live)
		cli_usage_error(
			"--source-dir goes with --source, --terminal or --live: add one of them");
}

static void check_target(const struct record_options *options)
{
	int targets = (options->pids.count > 0) + options->all + (options->cgroup != NULL) +
		      (options->command != NULL);

	if (options->check && targets)
		cli_usage_error("--check takes no target");
	if (targets > 1 && options->command && strcmp(options->command[0], "sleep") == 0)
		cli_usage_error("give one target; for a length of time, use -d SECONDS");
	if (!options->check && targets != 1)
		cli_usage_error("give one target: -p PID, -a, --cgroup PATH or a command");
	if (request_needs_builtin(options) && options->backend &&
	    options->backend != &builtin_backend)
		cli_usage_error("%s cannot serve %s: leave out --backend", options->backend->name,
				request_needs_builtin(options));
}

static bool explains_calls(const struct record_options *options)
{
	return options->slower_than && (!options->backend || options->backend == &builtin_backend);
}

static void check_mode(const struct record_options *options)
{
	const struct mode *mode = options->mode;

	if (mode->function && !options->function)
		cli_usage_error("--mode %s needs --function BINARY:NAME", mode->name);
	if (!mode->function && options->function)
		cli_usage_error("--function goes with --mode calls or latency");
	if (options->function && !probe_points_function_name(options->function))
		cli_usage_error("--function takes BINARY:NAME, such as libc:read");
	if (options->slower_than && mode->id != MODE_LATENCY)
		cli_usage_error("--slower-than goes with --mode latency");
	if ((mode->id == MODE_EVENT) != (options->event != NULL))
		cli_usage_error("--mode event and -e EVENT go together");
	if (options->frequency && !mode->on_cpu && mode->id != MODE_EVENT &&
	    !explains_calls(options))
		cli_usage_error("-F does not apply: --mode %s records every event", mode->name);
	if (options->backend && !(mode->tracers & options->backend->tracer))
		cli_usage_error("%s cannot serve --mode %s: leave out --backend",
				options->backend->name, mode->name);
}

static void check_stacks(const struct record_options *options)
{
	if (options->runtime && (options->native || options->backend || options->all))
		cli_usage_error("--runtime does not go with --native, --backend or -a");
	if (options->user_only && options->kernel_only)
		cli_usage_error("--user and --kernel exclude each other: give neither for both");
	if (options->inlines && !binary_supported())
		die("--inline needs elfutils, which is not installed or was left out of this build");
	if (options->kernel_only && mode_uses_uprobes(options->mode))
		cli_usage_error("--mode %s is about user stacks: leave out --kernel",
				options->mode->name);
}

static void check_weight(struct record_options *options)
{
	struct span number;
	uint64_t argument;

	if (!options->weight || options->mode->id == MODE_EVENT)
		return;
	if (options->mode->id != MODE_CALLS)
		cli_usage_error("--weight goes with --mode calls or event");
	number = span_of(options->weight);
	if (!span_strip_prefix(&number, "arg") || !span_to_decimal(number, &argument) ||
	    argument >= PROBE_ARGUMENTS)
		cli_usage_error("--weight takes arg0 to arg%d here", PROBE_ARGUMENTS - 1);
	options->weight_argument = (int)argument;
}

static void check_files(const struct record_options *options)
{
	for (size_t i = 0; options->keep && i < options->outputs.count; i++) {
		const char *path = options->outputs.items[i].path;

		if (path && (strcmp(path, options->keep) == 0 || file_same(path, options->keep)))
			cli_usage_error("-o and --keep name the same file");
	}
}

static void describe_target(const struct record_options *options, struct buffer *out)
{
	if (options->command) {
		command_show(options->command, out);
	} else if (options->cgroup) {
		buffer_printf(out, "cgroup %s", options->cgroup);
	} else if (options->all) {
		buffer_add_string(out, "all processes");
	} else {
		buffer_add_string(out, "pid ");
		pids_print(&options->pids, out);
	}
	if (out->len > MAX_SUBTITLE) {
		out->len = span_find_last((struct span){ out->ptr, MAX_SUBTITLE }, ' ');
		buffer_add_string(out, " ...");
	}
}

/* A call that is just slow enough should get a few samples. */
static unsigned default_frequency(const struct record_options *options)
{
	enum { SAMPLES_IN_A_CALL = 4, MOST = 3989 };
	unsigned usual = options->every ? ALWAYS_ON_FREQUENCY :
			 options->all	? MACHINE_FREQUENCY :
					  PROCESS_FREQUENCY;
	uint64_t needed = options->slower_than ?
				  SAMPLES_IN_A_CALL * NANOSECONDS / options->slower_than :
				  0;

	return needed > usual ? (unsigned)lesser(needed | 1, MOST) : usual;
}

static void complete_graph(struct record_options *options)
{
	const char *subject = options->function ? probe_points_function_name(options->function) :
						  options->event;
	struct graph_options *graph = &options->graph;

	buffer_printf(&options->title, "%s%s%s", options->mode->title, subject ? ": " : "",
		      subject ? subject : "");
	describe_target(options, &options->subtitle);
	if (!graph->title)
		graph->title = buffer_string(&options->title);
	if (!graph->subtitle)
		graph->subtitle = buffer_string(&options->subtitle);
	graph->palette = palette_find(explains_calls(options) ? "hotcold" : options->mode->palette);
	graph->hash = true;
}

/* Notes each use of a shaping option. */
static void note_shaping(void *context, const struct cli_option *option, const char *value)
{
	struct record_options *options = context;

	if ((uintptr_t)option->target - (uintptr_t)&options->shape >= sizeof(options->shape))
		return;
	command_printf(&options->shape_words, "--%s", option->name);
	command_add(&options->shape_words, value);
}

struct record_options record_options_read(int argc, char **argv)
{
	struct record_options options = { .weight_argument = NO_ARGUMENT,
					  .graph = graph_options_default() };
	const struct cli_option table[] = {
		CLI_HEADING("Target"),
		CLI_CUSTOM("pid", "PID[,PID]", parse_pids, &options.pids,
			   "running processes, with their threads and children", .letter = 'p'),
		CLI_FLAG("all", &options.all, "the whole machine", .letter = 'a'),
		CLI_CUSTOM("cgroup", "PATH", parse_single, &options.cgroup,
			   "a container or service, by its control group"),
		CLI_CUSTOM("duration", "SECONDS", parse_seconds, &options.seconds,
			   "stop after this long (default: at Ctrl-C or the target's exit)",
			   .letter = 'd'),
		CLI_HEADING("What to record"),
		CLI_CUSTOM("mode", "MODE", parse_mode, &options.mode,
			   "cpu (default), offcpu, offwake, hotcold, memory, leaks, peak, faults, "
			   "kmem, calls, latency or event"),
		CLI_CUSTOM("function", "BINARY:NAME", parse_single, &options.function,
			   "the function for calls and latency"),
		CLI_CUSTOM("slower-than", "TIME", parse_duration, &options.slower_than,
			   "draw what the calls did that take longer, such as 50ms"),
		CLI_CUSTOM("event", "EVENT", parse_single, &options.event,
			   "a perf event or tracepoint", .letter = 'e'),
		CLI_STRING("weight", "argN|FIELD", &options.weight,
			   "sum an argument of the function, or a field of the tracepoint"),
		CLI_CUSTOM("frequency", "HZ", parse_frequency, &options.frequency,
			   "samples a second (default: 499; 97 with -a; 19 with --every)",
			   .letter = 'F'),
		CLI_FLAG("user", &options.user_only, "user stacks only"),
		CLI_FLAG("kernel", &options.kernel_only, "kernel stacks only"),
		CLI_FLAG("inline", &options.inlines, "add inlined calls, from debug information"),
		CLI_HEADING("How"),
		CLI_CUSTOM("backend", "NAME", parse_backend, &options.backend,
			   "builtin, perf, bpftrace or stap (default: the first that can serve)"),
		CLI_FLAG(
			"native", &options.native,
			"leave Java, node, Python and .NET alone: record them as any other program"),
		CLI_CUSTOM("runtime", "NAME", parse_runtime, &options.runtime,
			   "java, node, python or dotnet: what a wrapper will run"),
		CLI_CUSTOM("call-graph", "METHOD", parse_call_graph, &options,
			   "fp, dwarf[,BYTES] or lbr (default: what suits the target)"),
		CLI_FLAG("force", &options.force,
			 "time a function even where a return probe may crash the target"),
		CLI_HEADING("Output"),
		CLI_CUSTOM(
			"output", "FILE", parse_output, &options.outputs,
			"write FILE: .svg, .html, .pb.gz (pprof), .speedscope.json, or else folded stacks; may be repeated",
			.letter = 'o'),
		CLI_STRING("format", "NAME", &options.format,
			   "write folded, svg, html, pprof or speedscope, whatever the suffix"),
		CLI_FLAG("terminal", &options.terminal, "explore the graph here, at the end"),
		CLI_FLAG("live", &options.live,
			 "explore the last ten seconds here, while recording"),
		CLI_CUSTOM(
			"every", "TIME", parse_every, &options.every,
			"write a file for each period, such as 1m, into the folder that -o names"),
		CLI_CUSTOM("retain", "AGE|SIZE", parse_retention, &options.retention,
			   "delete the periods past this, such as 7d or 2G"),
		CLI_CUSTOM("repeat", "N", parse_repeat, &options.repeat,
			   "record N runs into the folder that -o names, for difffolded"),
		TITLE_OPTIONS(&options.graph),
		SOURCE_OPTIONS(&options.graph.source),
		CLI_STRING("keep", "FILE", &options.keep,
			   "also save the capture, such as a perf.data"),
		CLI_FLAG("dry-run", &options.dry_run, "print the commands and script; run nothing"),
		CLI_FLAG("check", &options.check, "report what this machine can record"),
		SHAPE_OPTIONS(&options.shape),
		CLI_END,
	};
	const struct cli_command command = {
		.usage = "[OPTIONS] (-p PID[,PID] | -a | --cgroup PATH | -- COMMAND...)",
		.summary = "Record a running program's stacks, and fold or draw them.",
		.options = table,
		.runs_command = true,
		.observe = note_shaping,
		.context = &options,
	};
	struct cli_operands operands;

	options.graph.title = options.graph.subtitle = NULL;
	operands = cli_parse(argc, argv, &command);
	settle_outputs(&options);
	options.command = operands.count ? operands.items : NULL;
	if (!options.mode && options.slower_than)
		options.mode = &modes[MODE_LATENCY];
	if (!options.mode)
		options.mode = &modes[options.event    ? MODE_EVENT :
				      options.function ? MODE_CALLS :
							 MODE_CPU];
	check_target(&options);
	check_mode(&options);
	check_stacks(&options);
	check_weight(&options);
	check_files(&options);
	settle_archive(&options);
	check_live(&options);
	check_source(&options);
	check_repeat(&options);
	complete_graph(&options);
	options.frequency_given = options.frequency > 0;
	if (!options.frequency_given)
		options.frequency = default_frequency(&options);
	return options;
}

void record_options_release(struct record_options *options)
{
	pids_release(&options->pids);
	shape_release(&options->shape);
	command_release(&options->shape_words);
	buffer_release(&options->title);
	buffer_release(&options->subtitle);
	free(options->outputs.items);
}
