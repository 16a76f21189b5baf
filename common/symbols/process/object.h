/* object.h - an object's insides, for this folder alone. */
#ifndef COMMON_SYMBOLS_PROCESS_OBJECT_H
#define COMMON_SYMBOLS_PROCESS_OBJECT_H

#include <pthread.h>

#include "common/symbols/kernel.h"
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

/* What was read of a binary. Many paths and containers may lead to one, and so share this. */
struct contents {
	pthread_mutex_t lock;
	struct binary *binary;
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
	struct dict sites;
};

struct objects {
	struct host host;
	bool same_host; /* It is this machine. */
	struct dict all;
	struct object *nowhere; /* For the addresses at which nothing is mapped. */
	struct buffer key;

	pthread_mutex_t contents_lock;
	struct dict contents; /* By the binary's identity. */

	/* The kernel's object guards these. */
	struct object *kernel;
	struct kernel *kernel_symbols;
	char *anchor;
	uint64_t anchor_address, kernel_start, kernel_end;
};

/* Finds a file's contents, or NULL, and sets `rebuilt`. The caller has its lock. */
struct contents *object_contents(struct object *object);

#endif
