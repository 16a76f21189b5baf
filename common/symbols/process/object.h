/* object.h - an object's insides, for this folder alone. */
#ifndef COMMON_SYMBOLS_PROCESS_OBJECT_H
#define COMMON_SYMBOLS_PROCESS_OBJECT_H

#include <pthread.h>
#include <stdatomic.h>

#include "common/symbols/kernel.h"
#include "common/symbols/perf-map.h"
#include "common/symbols/process/objects.h"
#include "common/tables/dict.h"

enum object_kind {
	OBJECT_NOTHING,
	OBJECT_FILE,
	OBJECT_JIT,
	OBJECT_KERNEL,
	OBJECT_MODULE,
	OBJECT_KERNEL_SYMBOL,
};

/* For an object in which all the addresses of a symbol may share one site. Threads fill it in
 * together, with no lock. */
struct symbol_sites {
	const struct symtab *symbols;
	size_t groups; /* 0 for all but the first path to a binary, as there may be thousands. */
	struct code_site *_Atomic by_group[];
};

struct object {
	struct objects *all;
	enum object_kind kind;
	uint32_t number;
	struct symbol_sites *_Atomic symbol_sites; /* Set when it is loaded, or never. */
	char *name; /* As perf prints it. */
	char *module; /* Of a module: as kallsyms has it. */
	struct file_identity identity;
	struct container container;
	bool is_kept; /* By the next sweep. */
	atomic_bool has_sites; /* So what takes long to read has been read. */

	pthread_mutex_t lock; /* For all that follows. */
	bool searched, loaded, rebuilt;
	struct binary *binary; /* Many paths and containers may lead to one, and so share it. */
	struct symtab jit_symbols;
	struct perf_map perf_map;
	struct dict sites;
	uint64_t unnamed_frames;
};

struct objects {
	struct host host;
	bool same_host; /* It is this machine. */
	LIST_OF(struct object *) all; /* By number. */
	struct dict by_key; /* Pointers to those. */
	struct object *nowhere; /* For the addresses at which nothing is mapped. */
	struct buffer key;
	uint64_t frames;
	pthread_t kernel_loader;
	bool has_kernel_loader;

	pthread_mutex_t binaries_lock;
	struct dict binaries; /* Pointers, by their identity. */

	/* The kernel's object guards these. */
	struct object *kernel;
	struct kernel *kernel_symbols;
	char *anchor;
	uint64_t anchor_address, kernel_start, kernel_end;
};

/* Finds a file's binary, or NULL, and sets `rebuilt`. The caller has its lock. */
struct binary *object_binary(struct object *object);

/* The work of a thread that reads the kernel's symbols ahead of need. */
void *objects_load_kernel(void *objects);

/* A site lives as long as the objects. Without `wait`, returns NULL rather than wait for another
 * thread that is loading the object. */
struct code_site *object_site(struct object *object, struct site_key key, bool wait);

#endif
