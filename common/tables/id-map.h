/* id-map.h - gives each distinct 64-bit id an index, counting up from 0, so that what a file says
 * of an id can be kept in an array. A zeroed map is empty. It belongs to one thread. */
#ifndef COMMON_TABLES_ID_MAP_H
#define COMMON_TABLES_ID_MAP_H

#include "common/tables/table.h"

struct id_map {
	uint64_t *ids; /* By index. */
	size_t count, capacity;
	struct table strays; /* The ids that are not their index plus one. */
};

/* The index of a new id is the former `count`. */
uint32_t id_map_add(struct id_map *map, uint64_t id);

bool id_map_find_stray(const struct id_map *map, uint64_t id, uint32_t *index);

/* Many files number their ids 1, 2, 3, and those need no hashing. */
static inline bool id_map_find(const struct id_map *map, uint64_t id, uint32_t *index)
{
	*index = (uint32_t)(id - 1);
	return (id - 1 < map->count && map->ids[id - 1] == id) || id_map_find_stray(map, id, index);
}

void id_map_release(struct id_map *map);

#endif
