#include "record/target/target.h"

#include <errno.h>
#include <fnmatch.h>
#include <unistd.h>

#include "common/symbols/files.h"
#include "record/system/command.h"
#include "record/system/file.h"
#include "record/target/cgroup.h"
#include "record/target/tasks/proc-maps.h"

static bool check_process(pid_t pid, struct error *error)
{
	long leader = pid_status(pid, "Tgid");

	if (!pid_is_alive(pid))
		return error_set(error, "no process has pid %d: `pgrep -a NAME` finds one", pid);
	if (leader != pid)
		return error_set(error, "%d is a thread: give its process, as `-p %ld`", pid,
				 leader);
	if (pid == getpid())
		return error_set(error, "pid %d is record itself", pid);
	return true;
}

static void add_object(struct target *target, struct program *program, const char *path)
{
	struct code_file *file = code_files_open(&target->files, path);

	if (!file)
		return;
	for (size_t i = 0; i < program->count; i++)
		if (program->files[i] == file)
			return;
	ARRAY_RESERVE(program->files, program->capacity, program->count + 1);
	program->files[program->count++] = file;
}

static void read_process(struct target *target, struct program *program, pid_t pid)
{
	const char *executable = PATH_OF("/proc/%d/exe", pid);
	struct buffer maps = { 0 };
	struct region region;

	file_read(PATH_OF("/proc/%d/maps", pid), &maps);
	for (int pass = 0; pass < 2; pass++) {
		for (struct span rest = buffer_span(&maps); proc_maps_next(&rest, &region);) {
			char *path = proc_mapping_locate(&region, pid);

			if (path && (pass || file_same(path, executable)))
				add_object(target, program, path);
			free(path);
		}
	}
	buffer_release(&maps);
}

/* An executable may name any program as its loader, and a dry run must not run that. */
static bool is_systems_loader(const char *loader)
{
	return fnmatch("/lib*/ld-*", loader, FNM_PATHNAME) == 0;
}

/* The dynamic loader lists what it would load, as for ldd, without running any of it. */
static void add_libraries(struct target *target, struct program *program)
{
	const struct code_file *executable = program->files[0];
	const char *argv[] = { code_file_loader(executable), "--list", executable->path, NULL };
	struct buffer listing = { 0 };

	if (argv[0] && (!target->is_dry_run || is_systems_loader(argv[0])))
		command_run(argv, &listing);
	for (struct span rest = buffer_span(&listing); rest.len;) {
		struct span line = span_trim(span_split(&rest, '\n'));

		line = span_until(line, " (0x");
		if (span_contains(line, " => "))
			span_split_at(&line, " => ");
		add_object(target, program, PATH_OF("%.*s", (int)line.len, line.ptr));
	}
	buffer_release(&listing);
}

static void read_program(struct target *target, struct program *program, const char *path)
{
	if (path)
		add_object(target, program, path);
	if (!program->count) {
		target->stand_in = true;
		add_object(target, program, "/bin/sh");
	}
	if (program->count)
		add_libraries(target, program);
}

static void make_programs(struct target *target, size_t count)
{
	target->programs = alloc_zeroed(count, sizeof(*target->programs));
	target->program_count = count;
}

/* The program that the words run, seen through env(1); NULL if unknown. Free it. */
static char *find_program(const char *const words[])
{
	if (span_is(span_basename(span_of(words[0])), "env"))
		for (words++; *words && (**words == '-' || strchr(*words, '='));)
			words++;
	return *words ? command_find(*words) : NULL;
}

/* What a script's first line names; NULL for any other file. Free it. */
static char *find_interpreter(const char *path)
{
	char head[256] = ""; /* As much as the kernel reads. */
	int fd = path ? regular_file_open(path) : -1;
	ssize_t got = fd >= 0 ? read(fd, head, sizeof(head)) : 0;
	struct span rest = { head, got > 0 ? (size_t)got : 0 }, line = span_split(&rest, '\n');
	struct command_line words = { 0 };
	char *interpreter;

	file_close(&fd);
	if (!span_strip_prefix(&line, "#!"))
		return NULL;
	for (line = span_trim(line); line.len;) {
		struct span word = span_take_word(&line);

		command_printf(&words, "%.*s", (int)word.len, word.ptr);
	}
	interpreter = words.count ? find_program(words.argv) : NULL;
	command_release(&words);
	return interpreter;
}

static void read_command(struct target *target, const char *const words[])
{
	char *path = find_program(words), *interpreter = find_interpreter(path);

	make_programs(target, interpreter ? 2 : 1);
	if (interpreter)
		read_program(target, &target->programs[1], interpreter);
	read_program(target, &target->programs[0], path);
	free(interpreter);
	free(path);
}

static bool check_program(const char *name, struct error *error)
{
	char *path = command_find(name);
	bool found = path != NULL;

	free(path);
	return found || error_set(error, "cannot run '%s': %s", name,
				  strchr(name, '/') && access(name, F_OK) == 0 ?
					  "it is not an executable file" :
					  "no such program");
}

bool target_launch(struct target *target, const struct record_options *options, struct error *error)
{
	bool shares_stdout = false;

	for (size_t i = 0; i < options->outputs.count; i++) {
		const char *path = options->outputs.items[i].path;

		shares_stdout |= !path || file_same(path, "/proc/self/fd/1");
	}
	if (!options->command)
		return true;
	if (!launch_prepare(&target->launch,
			    target->command.count ? target->command.argv : options->command,
			    &target->environment, shares_stdout, error))
		return false;
	pids_add(&target->pids, target->launch.pid);
	target->named = 1;
	return true;
}

static void read_processes(struct target *target)
{
	make_programs(target, target->pids.count);
	for (size_t i = 0; i < target->pids.count; i++)
		read_process(target, &target->programs[i],
			     pid_living_thread(target->pids.items[i]));
}

static bool open_processes(struct target *target, const struct pids *pids, struct error *error)
{
	for (size_t i = 0; i < pids->count; i++) {
		if (!check_process(pids->items[i], error))
			return false;
		pids_add(&target->pids, pids->items[i]);
	}
	target->named = pids->count;
	pids_add_descendants(&target->pids);
	read_processes(target);
	return true;
}

bool target_open(struct target *target, const struct record_options *options, struct error *error)
{
	*target = (struct target){ .all = options->all,
				   .is_command = options->command,
				   .is_dry_run = options->dry_run };
	if (options->command) {
		read_command(target, options->command);
		return check_program(options->command[0], error);
	}
	if (options->pids.count)
		return open_processes(target, &options->pids, error);
	if (options->cgroup && !(target->cgroup = cgroup_find(options->cgroup, error)))
		return false;
	if (target->cgroup) {
		target->cgroup_id = cgroup_id_at(target->cgroup);
		cgroups_visit(target->cgroup, cgroup_add_processes, &target->pids);
	}
	if (target->pids.count) {
		read_processes(target);
	} else {
		make_programs(target, 1);
		read_program(target, target->programs, NULL);
	}
	return true;
}

struct pids target_processes(const struct target *target)
{
	struct pids pids = { 0 };

	if (target->all)
		return pids_of_machine();
	if (target->cgroup) {
		cgroups_visit(target->cgroup, cgroup_add_processes, &pids);
		return pids;
	}
	LIST_APPEND(pids, target->pids);
	if (!target->is_command)
		pids_add_descendants(&pids);
	return pids;
}

bool target_prune(struct target *target)
{
	struct pids *pids = &target->pids;
	size_t before = pids->count;

	pids->count = target->named;
	for (size_t i = target->named; i < before; i++)
		if (pid_is_alive(pids->items[i]))
			pids->items[pids->count++] = pids->items[i];
	return pids->count < before;
}

const struct code_file *target_find(const struct target *target,
				    bool (*test)(const struct code_file *))
{
	for (size_t i = 0; i < target->program_count; i++)
		for (size_t j = 0; j < target->programs[i].count; j++)
			if (test(target->programs[i].files[j]))
				return target->programs[i].files[j];
	return NULL;
}

bool target_has_jit(const struct target *target)
{
	return target->runtime == RUNTIME_JAVA || target->runtime == RUNTIME_NODE ||
	       target->runtime == RUNTIME_DOTNET || target_find(target, code_file_has_jit);
}

void target_release(struct target *target)
{
	launch_end(&target->launch, &ERROR_INIT);
	for (size_t i = 0; i < target->program_count; i++)
		free(target->programs[i].files);
	free(target->programs);
	free(target->cgroup);
	code_files_release(&target->files);
	pids_release(&target->pids);
	command_release(&target->environment);
	command_release(&target->command);
}
