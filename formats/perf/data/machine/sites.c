/* sites.c - loads an object's symbols when the first address in it turns up, and looks each up. */
#ifdef HAVE_ELFUTILS
#include <stdio.h>

#include "common/symbols/elf/image.h"
#include "common/symbols/elf/source.h"
#include "common/symbols/perf-map.h"
#include "common/symbols/process/cfi.h"
#include "common/tables/hash.h"
#include "formats/perf/data/machine/object.h"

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
			.release = all->release,
			.anchor = all->anchor,
			.anchor_address = all->anchor_address,
			.kallsyms = all->options->kallsyms,
			.symfs = all->options->symfs,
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

static void prepare_unwinding(struct contents *contents, struct site *site,
			      const struct symbol *symbol)
{
	uint64_t address;

	if (!contents->cfi) {
		contents->cfi = cfi_open(contents->binary);
		contents->source = source_open(contents->binary);
	}
	site->rule = cfi_rule(contents->cfi, site->key.offset);
	if (!symbol || symbol->plt || site->module[0] == '[' ||
	    !image_address_of(binary_code(contents->binary), site->key.offset, &address))
		return;
	site->symbol = symbol;
	site->symbol_address = address - site->distance;
	site->scope = source_scope(contents->source, address);
}

static void describe_in_file(struct object *object, struct site *site)
{
	if (!object->loaded)
		object_find_contents(object);

	struct contents *contents = object->contents;

	if (!contents)
		return;
	pthread_mutex_lock(&contents->lock);

	const struct symbol *symbol = name_from(site, binary_symbols(contents->binary));

	if (site->key.unwound)
		prepare_unwinding(contents, site, symbol);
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
		name_from(site, &object->jit_symbols);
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
	object->loaded = true;
}

static struct site *find_or_add(struct object *object, struct site_key key)
{
	struct table_probe probe = table_probe(&object->site_index, hash_bytes(&key, sizeof(key)));
	uint32_t index;

	while (table_next(&probe, &index))
		if (memcmp(&object->sites[index]->key, &key, sizeof(key)) == 0)
			return object->sites[index];

	struct site *site = arena_alloc(&object->memory, sizeof(*site));

	*site = (struct site){ .key = key, .module = object->name, .rule = SPAN("") };
	describe(object, site);
	table_insert(&object->site_index, &probe, object->site_count);
	ARRAY_RESERVE(object->sites, object->site_capacity, object->site_count + 1);
	return object->sites[object->site_count++] = site;
}

struct site *object_site(struct object *object, struct site_key key, bool wait)
{
	/* A broken chain of frame pointers yields endless junk, all of it one frame. */
	if (object->kind == OBJECT_NOTHING && !object->all->options->addrs)
		key.offset = key.shown = 0;
	if (wait)
		pthread_mutex_lock(&object->lock);
	else if (pthread_mutex_trylock(&object->lock) != 0)
		return NULL;

	struct site *site = find_or_add(object, key);

	pthread_mutex_unlock(&object->lock);
	return site;
}

void object_unload(struct object *object)
{
	symtab_release(&object->jit_symbols);
	table_release(&object->site_index);
	arena_release(&object->memory);
	free(object->sites);
}
#endif
