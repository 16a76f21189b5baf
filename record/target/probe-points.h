/* probe-points.h - the places in user code that a mode probes. Each address is there once. */
#ifndef RECORD_TARGET_PROBE_POINTS_H
#define RECORD_TARGET_PROBE_POINTS_H

#include "record/target/target.h"

/* Arguments that every 64-bit ABI passes in registers. */
enum { PROBE_ARGUMENTS = 6 };

/* Each field is the index of an argument, or NO_ARGUMENT. */
struct allocator {
	const char *name;
	int size, count, alignment;
	int block; /* What realloc resizes. */
	int result; /* Where posix_memalign puts the address. */
};

enum probe_role {
	PROBE_FUNCTION, /* What --function names. */
	PROBE_ALLOCATOR,
	PROBE_WRAPPER, /* operator new or strdup: it calls an allocator at once. */
	PROBE_FREE,
};

struct probe_point {
	enum probe_role role;
	const struct code_file *file;
	struct function_entry function;
	const struct allocator *allocator; /* For PROBE_ALLOCATOR. */
};

struct probe_points {
	struct probe_point *items;
	size_t count, capacity;
};

/* A call counts only if this argument is above the floor. */
struct guard {
	int argument; /* NO_ARGUMENT if every call counts. */
	unsigned floor;
};

/* glibc hands some calls on to malloc: realloc of NULL, and small alignments. A tracer that does
 * not see returns cannot tell such a call from the target's own, so it counts them there alone. */
struct guard probe_guard(const struct probe_point *point);

/* The NAME of BINARY:NAME, or NULL if the text is not of that shape. */
const char *probe_points_function_name(const char *text);

/* Also refuses a function that is not safe to probe. Release the points after a failure too. */
bool probe_points_find(struct probe_points *points, const struct record_options *options,
		       struct target *target, struct error *error);

void probe_points_release(struct probe_points *points);

#endif
