/* walk.h - turns a sample into the sites of its frames: those of the kernel's call chain, and then
 * those found by unwinding its copy of the user stack. */
#ifndef FORMATS_PERF_DATA_WALK_H
#define FORMATS_PERF_DATA_WALK_H

#include "formats/perf/data/timeline.h"

/* It belongs to one thread. */
struct walker {
	struct site **sites; /* Of the samples walked so far, each with its leaf first. */
	size_t count, capacity;

	/* Private. */
	struct object *nowhere;
	struct recent *recent;
	bool need_address, shows_offsets, wait;
};

struct walker walker_open(const struct recording *recording, const struct perf_options *options,
			  struct object *nowhere);
void walker_close(struct walker *walker);

/* Without `wait`, it fails and adds nothing rather than wait for another thread. */
bool walker_add(struct walker *walker, const struct happening *happening, bool wait);

#endif
