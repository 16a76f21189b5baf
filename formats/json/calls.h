/* calls.h - a tree of calls, which each JSON format describes in its own way. A sample names
 * one call, and its stack is the path from a root down to that. A zeroed tree is empty. */
#ifndef FORMATS_JSON_CALLS_H
#define FORMATS_JSON_CALLS_H

#include "common/model/profile.h"

#define NO_CALL UINT32_MAX
#define NO_FRAME UINT32_MAX

struct call {
	uint32_t parent; /* NO_CALL for a root. */
	uint32_t frame; /* NO_FRAME for a call that stacks leave out. */
};

struct calls {
	struct call *items;
	size_t count, capacity;
	struct table index; /* Of those that calls_child() made. */
};

uint32_t calls_add(struct calls *calls, uint32_t parent, uint32_t frame);

/* The same, unless an earlier calls_child() has added that call. */
uint32_t calls_child(struct calls *calls, uint32_t parent, uint32_t frame);

/* For a tree whose parents the input gave: whether some call is among its own callers. */
bool calls_have_cycle(const struct calls *calls);

void calls_release(struct calls *calls);

#endif
