/* sites.c - loads an object's symbols when the first address in it turns up, and looks each up. */
#include <stdio.h>

#include "common/symbols/perf-map.h"
#include "common/symbols/process/held-files.h"
#include "common/symbols/process/object.h"
#include "common/symbols/process/unwinding.h"

static void load_jit(struct object *object)
{
	struct container container = object->container;
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/root/tmp/perf-%d.map", container.pid,
		 container.inner_pid);
	if (!container.namespace || !perf_map_load(&object->perf_map, path, &object->jit_symbols))
		perf_map_load(&object->perf_map, object->name, &object->jit_symbols);
	if (object->jit_symbols.sorted < object->jit_symbols.entries.count)
		symtab_sort(&object->jit_symbols);
}

static struct symbol_sites *symbol_sites_new(const struct symtab *symbols, bool is_first)
{
	size_t groups = is_first ? symbols->entries.count + 1 : 0;
	struct symbol_sites *sites =
		alloc_zeroed(1, sizeof(*sites) + groups * sizeof(*sites->by_group));

	sites->symbols = symbols;
	sites->groups = groups;
	return sites;
}

static void load(struct object *object)
{
	struct binary *binary = object_binary(object);
	const struct symtab *symbols = &object->jit_symbols; /* Empty for a file. */
	bool is_first = true;

	if (object->kind == OBJECT_JIT)
		load_jit(object);
	if (binary) {
		pthread_mutex_lock(&binary->lock);
		symbols = binary_symbols(binary);
		is_first = !binary->is_sampled;
		binary->is_sampled = true;
		pthread_mutex_unlock(&binary->lock);
	}
	/* Go's inlined calls are always shown, and they go by the address. */
	if ((object->kind == OBJECT_FILE || object->kind == OBJECT_JIT) &&
	    !(binary && binary->named_by_go) && !object->all->host.parts_addresses &&
	    !(binary && binary->has_debug_info && object->all->host.parts_lines))
		object->symbol_sites = symbol_sites_new(symbols, is_first);
	object->loaded = true;
}

/* The caller has the kernel's lock. */
static struct kernel *kernel_symbols(struct objects *all)
{
	if (!all->kernel_symbols)
		all->kernel_symbols = kernel_open(&(struct kernel_request){
			.build_id = all->kernel->identity.build_id,
			.release = all->host.release ? all->host.release : "",
			.anchor = all->anchor,
			.anchor_address = all->anchor_address,
			.kallsyms = all->host.kallsyms,
			.symfs = all->host.symfs,
		});
	return all->kernel_symbols;
}

void *objects_load_kernel(void *objects)
{
	struct objects *all = objects;

	pthread_mutex_lock(&all->kernel->lock);
	kernel_has_symbols(kernel_symbols(all));
	pthread_mutex_unlock(&all->kernel->lock);
	return NULL;
}

static const struct symbol *name_from(struct code_site *site, struct symtab *symbols)
{
	const struct symbol *symbol = symtab_find(symbols, site->key.offset);

	if (symbol) {
		site->name = symbol->name;
		site->distance = site->key.offset - symbol->range.start;
	}
	return symbol;
}

static void describe_in_file(struct binary *binary, struct code_site *site)
{
	uint64_t offset = site->key.offset;

	if (site->key.unwound)
		site->rule = binary_rule(binary, offset);
	pthread_mutex_lock(&binary->lock);

	const struct symbol *symbol = name_from(site, binary_symbols(binary));

	if (symbol && (site->key.unwound || symbol->from_go_table) && !symbol->plt &&
	    site->module[0] != '[') {
		site->symbol = symbol;
		site->scope = binary_scope(binary,
					   offset - (site->key.returned_to && site->distance));
	}
	/* Go's tables do not mark the root of a goroutine. */
	if (symbol && site->object->all->host.is_builtin &&
	    span_is_among(span_of(symbol->name), "runtime.goexit runtime.goexit.abi0"))
		site->rule = SPAN("");
	if (!symbol && site->object->all->host.is_builtin && site->module[0] != '[')
		site->function = binary_function_at(binary, offset - site->key.returned_to);
	pthread_mutex_unlock(&binary->lock);
}

static void describe_in_jit(struct object *object, struct code_site *site)
{
	/* A JIT names its code before it runs it, so the map has grown by now if it ever will. */
	if (object->all->host.live_files && !symtab_find(&object->jit_symbols, site->key.offset))
		load_jit(object);
	/* A JIT's code has no unwind tables, but CPython's is always the same few lines. */
	if (name_from(site, &object->jit_symbols) && span_starts(span_of(site->name), "py::"))
		site->rule = unwinding_trampoline_rule();
	else if (object->all->host.is_builtin)
		site->rule = unwinding_frame_pointer_rule();
}

bool site_may_get_name(const struct code_site *site)
{
	return !site->name && site->object->kind == OBJECT_JIT &&
	       site->object->all->host.live_files;
}

void site_look_again(struct code_site *site)
{
	struct object *object = site->object;

	if (object->perf_map.is_growing) {
		object->perf_map.is_growing = false;
		load_jit(object);
	}
	name_from(site, &object->jit_symbols);
}

/* Its object stands for every address that no module claims. */
static void describe_in_kernel(struct objects *all, struct code_site *site)
{
	uint64_t address = site->key.offset;

	site->name = kernel_find(kernel_symbols(all), address);
	if (!site->name && (address < all->kernel_start || address >= all->kernel_end))
		site->module = "[unknown]";
}

/* The caller has the object's lock. For a file, whose work is long and has a lock of its own, that
 * is let go meanwhile. */
static void describe(struct object *object, struct code_site *site)
{
	struct objects *all = object->all;

	switch (object->kind) {
	case OBJECT_NOTHING:
		break;
	case OBJECT_FILE:
		if (strcmp(object->name, VDSO_32) == 0)
			site->rule = unwinding_vsyscall_rule();
		if (!object->binary || site->rule.len)
			break;
		if (held_files_is_overwritten(all->host.live_files, &object->identity)) {
			object->rebuilt = true;
			break;
		}
		pthread_mutex_unlock(&object->lock);
		describe_in_file(object->binary, site);
		pthread_mutex_lock(&object->lock);
		break;
	case OBJECT_JIT:
		describe_in_jit(object, site);
		break;
	case OBJECT_KERNEL:
		describe_in_kernel(all, site);
		break;
	case OBJECT_MODULE:
		pthread_mutex_lock(&all->kernel->lock);
		site->name = kernel_find_in_module(kernel_symbols(all), object->module,
						   site->key.offset);
		pthread_mutex_unlock(&all->kernel->lock);
		break;
	case OBJECT_KERNEL_SYMBOL:
		site->name = object->name;
		break;
	}
}

struct code_site *object_site(struct object *object, struct site_key key, bool wait)
{
	if (wait || object->has_sites)
		pthread_mutex_lock(&object->lock);
	else if (pthread_mutex_trylock(&object->lock) != 0)
		return NULL;
	if (!object->loaded)
		load(object);

	struct code_site *site = dict_add(&object->sites, DICT_KEY(key), sizeof(*site));

	if (!site->module) {
		struct code_site described = {
			.key = key, .rule = SPAN(""), .object = object, .module = object->name
		};

		describe(object, &described);
		if (!site->module) /* Else another thread was quicker. */
			*site = described;
		object->has_sites = true;
	}
	pthread_mutex_unlock(&object->lock);
	return site;
}
