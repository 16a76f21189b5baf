#include "record/sources/runtimes/runtime.h"

#include "common/symbols/binary.h"
#include "record/sources/runtimes/java/jfr.h"
#include "record/sources/runtimes/py-spy.h"
#include "record/system/file.h"

/* The second flag names interpreted functions, which are otherwise all one builtin. */
#define NODE_FLAGS "--perf-basic-prof --interpreted-frames-native-stack"

static const struct {
	const char *command; /* Perhaps with a version: python3.12. */
	const char *symbol; /* Its executable has this, and no program that only embeds it. */
	const char *text; /* A string that it must hold too, where the symbol is a common one. */
} signs[RUNTIME_COUNT] = {
	[RUNTIME_JAVA] = { "java", "JLI_Launch", NULL },
	[RUNTIME_NODE] = { "node", "_ZN4node5StartEiPPc", NULL },
	[RUNTIME_PYTHON] = { "python", "Py_BytesMain", NULL },
	[RUNTIME_DOTNET] = { "dotnet", "__gxx_personality_v0", "hostfxr_main_startupinfo" },
};

const char *runtime_name(enum runtime runtime)
{
	return signs[runtime].command;
}

static bool is_in_version(char c)
{
	return is_digit(c) || c == '.';
}

static bool runs(const struct program *program, enum runtime runtime)
{
	const char *text = signs[runtime].text;

	return program->count && code_file_mentions(program->files[0], signs[runtime].symbol) &&
	       (!text || span_contains(binary_bytes(program->files[0]->binary, ".rodata"), text));
}

static bool is_written_in(const struct target *target, const struct record_options *options,
			  enum runtime runtime)
{
	if (!options->command) {
		for (size_t i = 0; i < target->named; i++)
			if (!runs(&target->programs[i], runtime))
				return false;
		return target->named > 0;
	}

	struct span name = span_basename(span_of(options->command[0]));

	/* Version managers put a shell script in the runtime's place. */
	name.len -= span_trailing(name, is_in_version);
	return runs(&target->programs[target->program_count - 1], runtime) ||
	       (target->stand_in && span_is(name, signs[runtime].command));
}

static enum runtime recognise(const struct target *target, const struct record_options *options)
{
	if (options->runtime)
		return options->runtime;
	for (enum runtime runtime = RUNTIME_JAVA; runtime < RUNTIME_COUNT; runtime++)
		if (is_written_in(target, options, runtime))
			return runtime;
	return RUNTIME_NONE;
}

/* What the user has set already comes last, and so wins. */
static void add_flags(struct target *target, const char *variable, const char *flags)
{
	const char *given = getenv(variable);

	command_printf(&target->environment, "%s=%s%s%s", variable, flags, given ? " " : "",
		       given ? given : "");
}

static void set_unless_given(struct target *target, const char *variable, const char *value)
{
	if (!getenv(variable))
		command_printf(&target->environment, "%s=%s", variable, value);
}

static const struct backend *prepare_java(struct target *target,
					  const struct record_options *options)
{
	struct error reason;

	if (!jfr_has_mode(options->mode) || options->call_graph != CALL_GRAPH_AUTO)
		return NULL;
	if (request_cutter(options) ?
		    !error_set(
			    &reason,
			    "its flight recorder cannot serve %s; for a past that has them, "
			    "start it with -XX:StartFlightRecording:maxage=7d, and give a dump to flamegraph --time",
			    request_cutter(options)) :
		    !jfr_prepare(target, options, &reason)) {
		message("recording natively, without the names of Java's methods, as %s",
			reason.text);
		target->cure_was_given = true;
		return NULL;
	}
	if (options->command)
		add_flags(target, "JAVA_TOOL_OPTIONS", JFR_TOOL_OPTIONS);
	return &jfr_backend;
}

/* Which Python a wrapper will run shows only when it does. */
static bool suits_py_spy(const struct target *target, const struct record_options *options)
{
	const struct program *last = &target->programs[target->program_count - 1];

	if (options->dry_run || !is_written_in(target, options, RUNTIME_PYTHON))
		return true;
	if (!options->command)
		return py_spy_knows(target->pids.items[0]);
	return py_spy_knows_interpreter(runs(last, RUNTIME_PYTHON) ? last->files[0]->path :
								     options->command[0]);
}

static const struct backend *prepare_python(struct target *target,
					    const struct record_options *options)
{
	if (request_cutter(options))
		message("py-spy cannot serve %s, so Python's functions show only from 3.12 on, under PYTHONPERFSUPPORT=1, "
			"which record sets for a command",
			request_cutter(options));
	else if (options->mode->id == MODE_CPU && options->call_graph == CALL_GRAPH_AUTO &&
		 py_spy_can_record(target, &ERROR_INIT) && suits_py_spy(target, options))
		return &py_spy_backend;
	if (options->command)
		set_unless_given(target, "PYTHONPERFSUPPORT", "1"); /* Heeded from 3.12 on. */
	return NULL;
}

const struct backend *runtime_prepare(struct target *target, const struct record_options *options)
{
	target->runtime = recognise(target, options);
	if (options->native || options->backend || options->kernel_only)
		return NULL;
	if (target->runtime == RUNTIME_JAVA)
		return prepare_java(target, options);
	if (target->runtime == RUNTIME_PYTHON)
		return prepare_python(target, options);
	if (target->runtime == RUNTIME_NODE && options->command)
		add_flags(target, "NODE_OPTIONS", NODE_FLAGS);
	if (target->runtime == RUNTIME_DOTNET && options->command)
		set_unless_given(target, "DOTNET_PerfMapEnabled", "3"); /* A map, and no jitdump. */
	return NULL;
}

bool runtime_writes_maps(const struct target *target)
{
	return target->environment.count && target->runtime != RUNTIME_JAVA;
}

void runtime_describe(enum runtime runtime, struct buffer *out)
{
	struct buffer version = { 0 };
	struct error reason;

	if (runtime == RUNTIME_JAVA) {
		buffer_add_string(out, "each JVM's own flight recorder, from 8u262 on");
	} else if (runtime != RUNTIME_PYTHON) {
		buffer_add_string(out, "its perf map, for a command");
	} else if (py_spy_is_usable(&reason)) {
		command_run((const char *[]){ "py-spy", "--version", NULL }, &version);
		buffer_printf(out, "%.*s; else its perf map, for a command, from 3.12 on",
			      SPAN_ARG(span_trim(buffer_span(&version))));
	} else {
		buffer_printf(out, "its perf map, for a command, from 3.12 on; for the rest, %s",
			      reason.text);
	}
	buffer_release(&version);
}
