/* object.h - an object's insides, for objects.c, contents.c and sites.c. */
#ifndef FORMATS_PERF_DATA_MACHINE_OBJECT_H
#define FORMATS_PERF_DATA_MACHINE_OBJECT_H

#include <pthread.h>
#include <time.h>

#include "common/symbols/kernel.h"
#include "formats/perf/data/machine/objects.h"

enum object_kind {
	OBJECT_NOTHING,
	OBJECT_FILE,
	OBJECT_JIT,
	OBJECT_KERNEL,
	OBJECT_MODULE,
	OBJECT_KERNEL_SYMBOL,
};

/* What was read of a binary. Many paths and containers may lead to one, and so share this. */
struct contents {
	pthread_mutex_t lock;
	struct binary *binary;
	struct source *source;
	struct cfi *cfi;
};

struct object {
	struct objects *all;
	enum object_kind kind;
	char *name; /* As perf prints it. */
	char *module; /* Of a module: as kallsyms has it. */
	struct file_identity identity;
	struct container container;

	pthread_mutex_t lock; /* For all that follows. */
	bool loaded, rebuilt;
	struct contents *contents;
	struct symtab jit_symbols;
	struct site **sites;
	size_t site_count, site_capacity;
	struct table site_index;
	struct arena memory;
};

struct objects {
	const struct recording *recording;
	const struct perf_options *options;
	bool same_host; /* The recording was made here. */
	struct timespec written; /* When its file was; zero for a pipe. */

	struct intern keys;
	struct object **items; /* By the id of their key. */
	size_t capacity;
	struct buffer key;

	pthread_mutex_t contents_lock;
	struct intern identities;
	struct contents **contents; /* By the id of their identity. */
	size_t contents_capacity;

	/* The kernel's object guards these. */
	struct object *kernel;
	struct kernel *kernel_symbols;
	char *release, *anchor;
	uint64_t anchor_address, kernel_start, kernel_end;
};

/* Sets a file's `contents`, which may stay NULL, and `rebuilt`. The caller has its lock. */
void object_find_contents(struct object *object);
void objects_free_contents(struct objects *objects);

/* Frees what was loaded for its sites, and those too. */
void object_unload(struct object *object);

#endif
