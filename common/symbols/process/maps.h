/* maps.h - an address space at one moment. NULL is the empty one.
 *
 * A change makes a new space that shares most of the old, which stays as it was. So a fork costs
 * nothing, and threads can look up earlier samples while later records are applied.
 * Any thread may search a space that is held; all else is for one thread at a time. */
#ifndef COMMON_SYMBOLS_PROCESS_MAPS_H
#define COMMON_SYMBOLS_PROCESS_MAPS_H

#include <stdint.h>

struct mapping {
	uint64_t start, end;
	uint64_t bias; /* Taken from an address, it gives the offset in the object. */
	struct object *object;
};

struct maps;

/* Gives up the caller's hold on `maps` for one on the result. What was mapped in the range
 * goes, since no record tells of an munmap. */
struct maps *maps_add(struct maps *maps, struct mapping mapping);

struct maps *maps_hold(struct maps *maps);
void maps_drop(struct maps *maps);

/* Returns NULL where nothing is mapped. */
const struct mapping *maps_find(const struct maps *maps, uint64_t address);

/* The same, but where nothing is mapped it gives the whole gap, with no object. */
struct mapping maps_around(const struct maps *maps, uint64_t address);

void maps_visit(const struct maps *maps, void (*visit)(struct object *object));

#endif
