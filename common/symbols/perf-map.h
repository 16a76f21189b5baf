/* perf-map.h - the names that a JIT compiler leaves in /tmp/perf-PID.map. Anyone may put a file
 * there, or a link to one that only we can read. */
#ifndef COMMON_SYMBOLS_PERF_MAP_H
#define COMMON_SYMBOLS_PERF_MAP_H

#include "common/symbols/symtab.h"

/* Set the first two, and leave the rest zero. */
struct perf_map {
	int32_t pid; /* Of its process, if that is on this machine; else 0. */
	bool is_growing; /* So a last line without its end is left for the next call. */
	size_t read_to;
	const char *refusal; /* Why its process cannot have written the file, or NULL. */
};

/* Adds each line "START SIZE NAME" that earlier calls have not, by its address in the process.
 * False if the file cannot be read, or is refused. */
bool perf_map_load(struct perf_map *map, const char *path, struct symtab *table);

#endif
