/* perf-map.h - the names that a JIT compiler leaves in /tmp/perf-PID.map. */
#ifndef COMMON_SYMBOLS_PERF_MAP_H
#define COMMON_SYMBOLS_PERF_MAP_H

#include "common/symbols/symtab.h"

/* Adds each line "START SIZE NAME", by its address in the process. False if it cannot be read. */
bool perf_map_load(struct symtab *table, const char *path, size_t *read_to);

#endif
