#include "record/sites.h"

#include "common/symbols/elf/binary.h"
#include "record/command.h"

#define NONE NO_ARGUMENT

/* reallocarray is left out, since it only calls realloc. */
static const struct allocator allocators[] = {
	/* name, size, count, alignment, block, result */
	{ "malloc", 0, NONE, NONE, NONE, NONE },     { "calloc", 1, 0, NONE, NONE, NONE },
	{ "realloc", 1, NONE, NONE, 0, NONE },	     { "memalign", 1, NONE, 0, NONE, NONE },
	{ "aligned_alloc", 1, NONE, 0, NONE, NONE }, { "posix_memalign", 2, NONE, 1, NONE, 0 },
	{ "valloc", 0, NONE, NONE, NONE, NONE },     { "pvalloc", 0, NONE, NONE, NONE, NONE },
};

/* The array forms of new jump to these, which leaves the same return address. */
static const char *const wrappers[] = {
	"strdup",
	"strndup",
	"_Znwm",
	"_ZnwmSt11align_val_t",
	"_ZnwmRKSt9nothrow_t",
	"_ZnamRKSt9nothrow_t",
};

static void add_site(struct sites *sites, struct site site)
{
	for (size_t i = 0; i < sites->count; i++)
		if (sites->items[i].object == site.object &&
		    sites->items[i].function.address == site.function.address)
			return;
	ARRAY_RESERVE(sites->items, sites->capacity, sites->count + 1);
	sites->items[sites->count++] = site;
}

static void add_defined(struct sites *sites, const char *name, struct site site)
{
	if (site.object && object_defines(site.object, name, &site.function))
		add_site(sites, site);
}

/* Any other definition in a process is there to replace the C library's. */
static const struct object *find_provider(const struct program *program, const char *name)
{
	const struct object *found = NULL;

	for (size_t i = 0; i < program->count; i++) {
		const struct object *object = program->objects[i];

		if (!object_defines(object, name, &(struct function){ 0 }))
			continue;
		if (!object_is_glibc(object))
			return object;
		if (!found)
			found = object;
	}
	return found;
}

static void add_allocators(struct sites *sites, const struct program *program)
{
	const struct object *provider = find_provider(program, "malloc");

	if (!provider)
		return;
	for (size_t i = 0; i < COUNT_OF(allocators); i++) {
		const char *name = allocators[i].name;

		add_defined(sites, name,
			    (struct site){ SITE_ALLOCATOR, find_provider(program, name),
					   .allocator = &allocators[i] });
	}
	add_defined(sites, "free",
		    (struct site){ .role = SITE_FREE, .object = find_provider(program, "free") });
	for (size_t i = 0; i < program->count; i++) {
		struct site wrapper = { .role = SITE_WRAPPER, .object = program->objects[i] };

		/* A replacement allocator's own operator new does not call its malloc. */
		if (wrapper.object == provider && !object_is_glibc(provider))
			continue;
		for (size_t j = 0; j < COUNT_OF(wrappers); j++)
			add_defined(sites, wrappers[j], wrapper);
	}
}

struct guard site_guard(const struct site *site)
{
	enum { MALLOC_ALIGNMENT = 16 };

	if (!site->allocator || !object_is_glibc(site->object))
		return (struct guard){ NO_ARGUMENT, 0 };
	if (site->allocator->block != NO_ARGUMENT)
		return (struct guard){ site->allocator->block, 0 };
	return (struct guard){ site->allocator->alignment, MALLOC_ALIGNMENT };
}

const char *sites_function_name(const char *text)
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
static bool goes_by(const struct object *object, const char *name)
{
	struct span file = span_of(object->name);

	if (!span_strip_prefix(&file, name) &&
	    !(span_strip_prefix(&file, "lib") && span_strip_prefix(&file, name)))
		return false;
	return !file.len || span_starts(file, ".");
}

static const struct object *find_object(struct target *target, const char *name)
{
	const struct object *object;
	char *path;

	if (strchr(name, '/'))
		return objects_open(&target->objects, name);
	for (size_t i = 0; i < target->objects.count; i++)
		if (goes_by(target->objects.items[i], name))
			return target->objects.items[i];
	path = command_find(name);
	object = objects_open(&target->objects, path ? path : name);
	free(path);
	return object;
}

static bool add_function(struct sites *sites, const struct object *object, const char *name,
			 struct error *error)
{
	size_t count;
	struct function *functions = object_functions(object, name, &count);
	bool indirect = false;

	for (size_t i = 0; i < count; i++) {
		indirect |= functions[i].indirect;
		add_site(sites, (struct site){ SITE_FUNCTION, object, functions[i], NULL });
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
			 object->path, name);
}

/* A return probe swaps the return address, which breaks whatever walks or moves the stack. */
static bool is_fragile(const struct object *object)
{
	return object_may_throw(object) || object_is_go(object);
}

static bool check_safety(const struct options *options, const struct target *target,
			 const struct object *object, struct error *error)
{
	const struct object *fragile = is_fragile(object) ? object :
							    target_find(target, is_fragile);

	if (options->weight && object_is_go(object))
		return error_set(error, "Go passes arguments its own way: leave out --weight");
	if (options->mode->id != MODE_LATENCY || options->force || !fragile)
		return true;
	return error_set(
		error,
		"'%s' %s, and a return probe would then crash the process\n"
		"use --mode hotcold, or --force if that cannot happen during this function",
		fragile->path,
		object_is_go(fragile) ? "is Go, which moves stacks" : "may throw an exception");
}

static bool find_function(struct sites *sites, const struct options *options, struct target *target,
			  struct error *error)
{
	const char *name = sites_function_name(options->function);
	char *file = alloc_string(
		(struct span){ options->function, (size_t)(name - 1 - options->function) });
	const struct object *object = find_object(target, file);

	if (!object)
		error_set(error, "'%s' is no program or library that can be read: give its path",
			  file);
	free(file);
	return object && add_function(sites, object, name, error) &&
	       check_safety(options, target, object, error);
}

bool sites_find(struct sites *sites, const struct options *options, struct target *target,
		struct error *error)
{
	if (!mode_uses_uprobes(options->mode))
		return true;
	if (!binary_supported())
		return error_set(error,
				 "--mode %s needs elfutils to find the functions, and this "
				 "record has none",
				 options->mode->name);
	if (options->mode->function)
		return find_function(sites, options, target, error);
	for (size_t i = 0; i < target->program_count; i++)
		add_allocators(sites, &target->programs[i]);
	return sites->count > 0 ||
	       error_set(error, "the target has no malloc to probe: it is static and stripped, or "
				"has its own allocator; try --mode faults");
}

void sites_release(struct sites *sites)
{
	free(sites->items);
}
