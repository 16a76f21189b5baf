/* object.h - what an ELF file tells about how to trace it.
 * In a build without elfutils no file opens. */
#ifndef RECORD_OBJECT_H
#define RECORD_OBJECT_H

#include <stdint.h>
#include <stdlib.h>

#include "common/base/error.h"

struct object {
	char *path; /* Absolute. It may lead through /proc. */
	char *name; /* The last part of its real path. */
	bool deleted; /* As after an upgrade, while processes still use it. */
	int fd; /* Gives the file a second, plain path. */
	struct image *image;
};

/* Owns the files that are open, each once. A zeroed set is empty. */
struct objects {
	struct object **items;
	size_t count, capacity;
};

struct function {
	uint64_t address, offset; /* As linked; in the file. */
	bool indirect; /* An IFUNC, which only chooses the function. */
};

/* NULL if the file cannot be read, or is not ELF. */
struct object *objects_open(struct objects *objects, const char *path);
void objects_release(struct objects *objects);

/* Finds a function by its symbol in the file itself. */
bool object_defines(const struct object *object, const char *symbol, struct function *function);

/* Every function with this symbol or demangled name, from a separate debug file too.
 * Free the result. */
struct function *object_functions(const struct object *object, const char *name, size_t *count);

/* The path of its dynamic loader, or NULL. */
const char *object_loader(const struct object *object);

bool object_is_glibc(const struct object *object);
bool object_is_go(const struct object *object);
bool object_has_jit(const struct object *object);
bool object_may_throw(const struct object *object);

/* A judgement from the code, which errs towards false. */
bool object_lacks_frame_pointers(const struct object *object);

#endif
