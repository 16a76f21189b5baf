/* palette-map.h - a colour for each name, and its file: one "name->colour" a line, sorted.
 * A zeroed map is empty. */
#ifndef FLAMEGRAPH_COLOR_PALETTE_MAP_H
#define FLAMEGRAPH_COLOR_PALETTE_MAP_H

#include "common/tables/intern.h"
#include "flamegraph/color/css.h"

struct palette_map {
	struct intern names;
	struct color *colors; /* By the name's id. */
	size_t capacity;
};

/* The result is NULL for an unknown name, and is valid until the map changes. */
const struct color *palette_map_get(const struct palette_map *map, struct span name);
void palette_map_put(struct palette_map *map, struct span name, struct color color);

/* A file that does not exist is empty. A line with no arrow is an error, since the file may be
 * something else, which saving would destroy. */
bool palette_map_load(struct palette_map *map, const char *path, struct error *error);
bool palette_map_save(const struct palette_map *map, const char *path, struct error *error);

void palette_map_release(struct palette_map *map);

#endif
