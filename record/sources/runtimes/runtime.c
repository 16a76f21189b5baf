#include "record/sources/runtimes/runtime.h"

#include "record/sources/runtimes/jfr.h"
#include "record/sources/runtimes/py-spy.h"
#include "record/system/file.h"
#include "record/target/tasks/proc-maps.h"

/* The second names interpreted functions, which are otherwise all one builtin. */
#define NODE_FLAGS "--perf-basic-prof --interpreted-frames-native-stack"

static const struct {
	const char *command; /* Perhaps with a version: python3.12. */
	const char *symbol; /* Its executable has this, and no program that only embeds it. */
} signs[RUNTIME_COUNT] = {
	[RUNTIME_JAVA] = { "java", "JLI_Launch" },
	[RUNTIME_NODE] = { "node", "_ZN4node5StartEiPPc" },
	[RUNTIME_PYTHON] = { "python", "Py_BytesMain" },
};

const char *runtime_name(enum runtime runtime)
{
	return signs[runtime].command;
}

bool runtime_is_in(const struct code_file *file, enum runtime runtime)
{
	return code_file_mentions(file, signs[runtime].symbol);
}

bool runtime_is_mapped(pid_t pid, const char *start)
{
	struct buffer maps = { 0 };
	struct region region;
	bool found = false;

	file_read(PATH_OF("/proc/%d/maps", pid), &maps);
	for (struct span rest = buffer_span(&maps); !found && proc_maps_next(&rest, &region);)
		found = span_starts(span_from(region.path, span_find_last(region.path, '/')),
				    start);
	buffer_release(&maps);
	return found;
}

static bool is_in_version(char c)
{
	return is_digit(c) || c == '.';
}

static bool runs(const struct program *program, enum runtime runtime)
{
	return program->count && runtime_is_in(program->files[0], runtime);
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

static const struct backend *prepare_java(struct target *target,
					  const struct record_options *options)
{
	struct buffer flags = { 0 };
	struct error reason;

	if (!jfr_has_mode(options->mode) || options->call_graph != CALL_GRAPH_AUTO)
		return NULL;
	if (!jfr_can_record(target, &reason)) {
		message("Java's methods cannot be named, as %s", reason.text);
		target->cure_was_given = true;
		return NULL;
	}
	jfr_add_flags(&flags);
	if (options->command)
		add_flags(target, "JAVA_TOOL_OPTIONS", buffer_string(&flags));
	buffer_release(&flags);
	return &jfr_backend;
}

const struct backend *runtime_prepare(struct target *target, const struct record_options *options)
{
	target->runtime = recognise(target, options);
	if (options->native || options->backend || options->kernel_only)
		return NULL;
	if (target->runtime == RUNTIME_JAVA)
		return prepare_java(target, options);
	if (target->runtime == RUNTIME_PYTHON && options->mode->id == MODE_CPU &&
	    options->call_graph == CALL_GRAPH_AUTO && py_spy_can_record(target, &ERROR_INIT))
		return &py_spy_backend;
	if (target->runtime == RUNTIME_PYTHON && options->command && !getenv("PYTHONPERFSUPPORT"))
		command_add(&target->environment, "PYTHONPERFSUPPORT=1"); /* Heeded from 3.12 on. */
	if (target->runtime == RUNTIME_NODE && options->command)
		add_flags(target, "NODE_OPTIONS", NODE_FLAGS);
	return NULL;
}

bool runtime_writes_maps(const struct target *target)
{
	return target->environment.count && target->runtime != RUNTIME_JAVA;
}
