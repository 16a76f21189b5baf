/* sites.c - loads an object's symbols when the first address in it turns up, and looks each up. */
#include <stdio.h>

#include "common/symbols/perf-map.h"
#include "common/symbols/process/object.h"
#include "common/symbols/process/unwinding.h"

static void load_jit(struct object *object)
{
	struct container container = object->container;
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/root/tmp/perf-%d.map", container.pid,
		 container.inner_pid);
	if (!container.namespace || !perf_map_load(&object->jit_symbols, path))
		perf_map_load(&object->jit_symbols, object->name);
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

static const struct symbol *name_from(struct site *site, struct symtab *symbols)
{
	const struct symbol *symbol = symtab_find(symbols, site->key.offset);

	if (symbol) {
		site->name = symbol->name;
		site->distance = site->key.offset - symbol->range.start;
	}
	return symbol;
}

static void describe_in_file(struct object *object, struct site *site)
{
	struct contents *contents = object_contents(object);

	if (!contents)
		return;
	pthread_mutex_lock(&contents->lock);

	const struct symbol *symbol = name_from(site, binary_symbols(contents->binary));

	if (site->key.unwound)
		site->rule = binary_rule(contents->binary, site->key.offset);
	if (symbol && (site->key.unwound || symbol->from_go_table) && !symbol->plt &&
	    site->module[0] != '[') {
		site->symbol = symbol;
		site->scope =
			binary_scope(contents->binary,
				     site->key.offset - (site->key.returned_to && site->distance));
	}
	pthread_mutex_unlock(&contents->lock);
}

/* Its object stands for every address that no module claims. */
static void describe_in_kernel(struct objects *all, struct site *site)
{
	uint64_t address = site->key.offset;

	site->name = kernel_find(kernel_symbols(all), address);
	if (!site->name && (address < all->kernel_start || address >= all->kernel_end))
		site->module = "[unknown]";
}

static void describe(struct object *object, struct site *site)
{
	struct objects *all = object->all;

	switch (object->kind) {
	case OBJECT_NOTHING:
		break;
	case OBJECT_FILE:
		describe_in_file(object, site);
		break;
	case OBJECT_JIT:
		if (!object->loaded)
			load_jit(object);
		object->loaded = true;
		name_from(site, &object->jit_symbols);
		/* A JIT's code has no unwind tables, but CPython's is always the same few lines. */
		if (site->name && span_starts(span_of(site->name), "py::"))
			site->rule = unwinding_trampoline_rule();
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

struct site *object_site(struct object *object, struct site_key key, bool wait)
{
	/* A broken chain of frame pointers yields endless junk, all of it one frame. */
	if (object->kind == OBJECT_NOTHING && !object->all->host.keeps_junk)
		key.offset = key.shown = key.returned_to = 0;
	if (wait)
		pthread_mutex_lock(&object->lock);
	else if (pthread_mutex_trylock(&object->lock) != 0)
		return NULL;

	struct site *site = dict_add(&object->sites, DICT_KEY(key), sizeof(*site));

	if (!site->module) {
		*site = (struct site){ key, object, .module = object->name, .rule = SPAN("") };
		describe(object, site);
	}
	pthread_mutex_unlock(&object->lock);
	return site;
}
