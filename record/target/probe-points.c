#include "record/target/probe-points.h"

#include "common/symbols/binary.h"
#include "record/system/command.h"

#define NONE NO_ARGUMENT

/* reallocarray is left out, since it only calls realloc. */
static const struct allocator allocators[] = {
	/* name, size, count, alignment, block, result */
	{ "malloc", 0, NONE, NONE, NONE, NONE },     { "calloc", 1, 0, NONE, NONE, NONE },
	{ "realloc", 1, NONE, NONE, 0, NONE },	     { "memalign", 1, NONE, 0, NONE, NONE },
	{ "aligned_alloc", 1, NONE, 0, NONE, NONE }, { "posix_memalign", 2, NONE, 1, NONE, 0 },
	{ "valloc", 0, NONE, NONE, NONE, NONE },     { "pvalloc", 0, NONE, NONE, NONE, NONE },
};

/* With C23's, and jemalloc's own. */
static const char *const frees[] = { "free", "free_sized", "free_aligned_sized", "dallocx",
				     "sdallocx" };

/* The array forms of new jump to these, which leaves the same return address. */
static const char *const wrappers[] = {
	"strdup",
	"strndup",
	"_Znwm",
	"_ZnwmSt11align_val_t",
	"_ZnwmRKSt9nothrow_t",
	"_ZnamRKSt9nothrow_t",
};

static void add_point(struct probe_points *points, struct probe_point point)
{
	for (size_t i = 0; i < points->count; i++)
		if (points->items[i].file == point.file &&
		    points->items[i].function.address == point.function.address)
			return;
	LIST_ADD(*points, point);
}

static void add_defined(struct probe_points *points, const char *name, struct probe_point point)
{
	if (point.file && code_file_defines(point.file, name, &point.function))
		add_point(points, point);
}

/* Any other definition in a process is there to replace the C library's. */
static const struct code_file *find_provider(const struct program *program, const char *name)
{
	const struct code_file *found = NULL;

	for (size_t i = 0; i < program->count; i++) {
		const struct code_file *file = program->files[i];

		if (!code_file_defines(file, name, &(struct function_entry){ 0 }))
			continue;
		if (!code_file_is_glibc(file))
			return file;
		if (!found)
			found = file;
	}
	return found;
}

static void add_allocators(struct probe_points *points, const struct program *program)
{
	const struct code_file *provider = find_provider(program, "malloc");

	if (!provider)
		return;
	for (size_t i = 0; i < COUNT_OF(allocators); i++) {
		const char *name = allocators[i].name;

		add_defined(points, name,
			    (struct probe_point){ PROBE_ALLOCATOR, find_provider(program, name),
						  .allocator = &allocators[i] });
	}
	for (size_t i = 0; i < COUNT_OF(frees); i++)
		add_defined(points, frees[i],
			    (struct probe_point){ .role = PROBE_FREE,
						  .file = find_provider(program, frees[i]) });
	for (size_t i = 0; i < program->count; i++) {
		struct probe_point wrapper = { .role = PROBE_WRAPPER, .file = program->files[i] };

		/* A replacement allocator's own operator new does not call its malloc. */
		if (wrapper.file == provider && !code_file_is_glibc(provider))
			continue;
		for (size_t j = 0; j < COUNT_OF(wrappers); j++)
			add_defined(points, wrappers[j], wrapper);
	}
}

struct guard probe_guard(const struct probe_point *point)
{
	enum { MALLOC_ALIGNMENT = 16 };

	if (!point->allocator || !code_file_is_glibc(point->file))
		return (struct guard){ NO_ARGUMENT, 0 };
	if (point->allocator->block != NO_ARGUMENT)
		return (struct guard){ point->allocator->block, 0 };
	return (struct guard){ point->allocator->alignment, MALLOC_ALIGNMENT };
}

const char *probe_points_function_name(const char *text)
{
	const char *name = NULL;

	/* A path may hold any colon; a name only those of `ns::f[abi:cxx11]`. */
	for (const char *at = text; (at = strchr(at, ':')); at += strspn(at, ":"))
		if (at > text && at[1] && at[1] != ':' &&
		    !span_ends((struct span){ text, (size_t)(at - text) }, "[abi"))
			name = at + 1;
	return name;
}

/* "libc" stands for libc.so.6, and so does "c". */
static bool goes_by(const struct code_file *file, const char *name)
{
	struct span rest = span_of(file->name);

	if (!span_strip_prefix(&rest, name) &&
	    !(span_strip_prefix(&rest, "lib") && span_strip_prefix(&rest, name)))
		return false;
	return !rest.len || span_starts(rest, ".");
}

static const struct code_file *find_file(struct target *target, const char *name)
{
	const struct code_file *file;
	char *path;

	if (strchr(name, '/'))
		return code_files_open(&target->files, name);
	for (size_t i = 0; i < target->files.count; i++)
		if (goes_by(target->files.items[i], name))
			return target->files.items[i];
	path = command_find(name);
	file = code_files_open(&target->files, path ? path : name);
	free(path);
	return file;
}

static bool add_function(struct probe_points *points, const struct code_file *file,
			 const char *name, struct error *error)
{
	size_t count;
	struct function_entry *functions = code_file_functions(file, name, &count);
	bool indirect = false;

	for (size_t i = 0; i < count; i++) {
		indirect |= functions[i].indirect;
		add_point(points, (struct probe_point){ PROBE_FUNCTION, file, functions[i], NULL });
	}
	free(functions);
	if (indirect)
		return error_set(error,
				 "'%s' only picks an implementation at load time: name that one, "
				 "as --mode cpu shows it",
				 name);
	return count > 0 ||
	       error_set(error,
			 "'%s' has no function '%s': it may be inlined, stripped or in a library; "
			 "`nm -C` lists them",
			 file->path, name);
}

/* A return probe swaps the return address, which breaks whatever walks or moves the stack. */
static bool is_fragile(const struct code_file *file)
{
	return code_file_may_throw(file) || code_file_is_go(file);
}

/* An exception passes through a function only if code above it catches one. So libraries that are
 * merely loaded, such as libstdc++ for a C program's allocator, do not count. */
static const struct code_file *find_fragile(const struct target *target,
					    const struct code_file *probed)
{
	if (is_fragile(probed))
		return probed;
	for (size_t i = 0; i < target->program_count; i++)
		if (target->programs[i].count && is_fragile(target->programs[i].files[0]))
			return target->programs[i].files[0];
	return NULL;
}

static bool check_safety(const struct record_options *options, const struct target *target,
			 const struct code_file *file, struct error *error)
{
	const struct code_file *fragile = find_fragile(target, file);

	if (options->weight && code_file_is_go(file))
		return error_set(error, "Go passes arguments its own way: leave out --weight");
	if (options->mode->id != MODE_LATENCY || options->force || !fragile)
		return true;
	return error_set(
		error,
		"'%s' %s, and a return probe would then crash the process\n"
		"use --mode hotcold, or --force if that cannot happen during this function",
		fragile->path,
		code_file_is_go(fragile) ? "is Go, which moves stacks" : "may throw an exception");
}

static bool find_function(struct probe_points *points, const struct record_options *options,
			  struct target *target, struct error *error)
{
	const char *name = probe_points_function_name(options->function);
	char *binary = alloc_string(
		(struct span){ options->function, (size_t)(name - 1 - options->function) });
	const struct code_file *file = find_file(target, binary);

	if (!file)
		error_set(error, "'%s' is no program or library that can be read: give its path",
			  binary);
	free(binary);
	return file && add_function(points, file, name, error) &&
	       check_safety(options, target, file, error);
}

bool probe_points_find(struct probe_points *points, const struct record_options *options,
		       struct target *target, struct error *error)
{
	if (!mode_uses_uprobes(options->mode))
		return true;
	if (!binary_supported())
		return error_set(error,
				 "--mode %s needs elfutils to find the functions, and this "
				 "record has none",
				 options->mode->name);
	if (options->mode->function)
		return find_function(points, options, target, error);
	for (size_t i = 0; i < target->program_count; i++)
		add_allocators(points, &target->programs[i]);
	return points->count > 0 ||
	       error_set(error, "the target has no malloc to probe: it is static and stripped, or "
				"has its own allocator; try --mode faults");
}

void probe_points_release(struct probe_points *points)
{
	free(points->items);
}
