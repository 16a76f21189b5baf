/* space.h - an address space, as the kernel's reports of mappings build it up.
 * One thread at a time may change spaces; see maps.h for what others may do meanwhile. */
#ifndef COMMON_SYMBOLS_PROCESS_SPACE_H
#define COMMON_SYMBOLS_PROCESS_SPACE_H

#include "common/io/cursor.h"
#include "common/symbols/process/maps.h"
#include "common/symbols/process/objects.h"

/* A zeroed one is empty. Drop its maps when done with it. */
struct space {
	struct maps *maps;
	uint64_t version; /* Equal only where the maps are. */
};

/* What a process has mapped. */
struct region {
	int32_t pid;
	uint64_t start, end, offset;
	struct span path; /* Not every one is a file's: "[vdso]". */
	struct file_identity identity;
	bool executable, huge;
};

/* Reads the body of a PERF_RECORD_MMAP or PERF_RECORD_MMAP2. */
struct region region_take(struct cursor *body, uint32_t type, uint16_t misc);

/* Reads a line of /proc/PID/maps, and says whether it is one. The path points into it. */
bool region_parse(struct span line, struct region *region);

bool region_is_anonymous(const struct region *region);

void space_add(struct space *space, struct mapping mapping);
void space_add_region(struct space *space, struct objects *objects, const struct region *region,
		      struct container container);

/* A copy, as a fork makes one. It costs nothing. */
static inline struct space space_hold(struct space space)
{
	maps_hold(space.maps);
	return space;
}

#endif
