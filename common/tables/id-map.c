#include "common/tables/id-map.h"

#include "common/base/alloc.h"
#include "common/tables/hash.h"

static struct table_probe probe_for(const struct id_map *map, uint64_t id)
{
	return table_probe(&map->strays, hash_bytes(&id, sizeof(id)));
}

bool id_map_find_stray(const struct id_map *map, uint64_t id, uint32_t *index)
{
	if (!map->strays.count)
		return false;
	for (struct table_probe probe = probe_for(map, id); table_next(&probe, index);)
		if (map->ids[*index] == id)
			return true;
	return false;
}

uint32_t id_map_add(struct id_map *map, uint64_t id)
{
	uint32_t index;

	if (id_map_find(map, id, &index))
		return index;
	if (id - 1 != map->count) {
		struct table_probe probe = probe_for(map, id);

		table_insert(&map->strays, &probe, map->count);
	}
	ARRAY_RESERVE(map->ids, map->capacity, map->count + 1);
	map->ids[map->count] = id;
	return (uint32_t)map->count++;
}

void id_map_release(struct id_map *map)
{
	free(map->ids);
	table_release(&map->strays);
	*map = (struct id_map){ 0 };
}
