#include "flamegraph/color/palette-map.h"

#include <errno.h>
#include <unistd.h>

#include "common/io/output.h"
#include "flamegraph/side-file.h"

#define ARROW "->"

struct loader {
	struct palette_map *map;
	const char *path;
	bool warned;
};

const struct color *palette_map_get(const struct palette_map *map, struct span name)
{
	uint32_t id;

	return intern_find(&map->names, name, &id) ? &map->colors[id] : NULL;
}

void palette_map_put(struct palette_map *map, struct span name, struct color color)
{
	uint32_t id = intern_add(&map->names, name);

	ARRAY_RESERVE(map->colors, map->capacity, map->names.count);
	map->colors[id] = color;
}

static bool read_entry(void *context, struct span line, struct error *error)
{
	struct loader *loader = context;
	/* The last arrow, since a name may hold one: operator->. */
	size_t tip = span_find_last(line, '>');
	struct span name = span_before(line, tip + (tip < line.len));
	struct span value = span_from(line, name.len);
	struct color color;

	if (!span_strip_suffix(&name, ARROW))
		return error_set(error, "expected NAME->COLOR, but found '%.*s'", SPAN_ARG(line));
	/* flamegraph.pl itself leaves such lines, wherever it has split a name at its own arrow. */
	if (!css_parse_color(span_trim(value), &color)) {
		if (!loader->warned)
			message("%s: dropping lines with no valid colour, such as '%.*s'",
				loader->path, SPAN_ARG(line));
		loader->warned = true;
		return true;
	}
	/* In "name -> colour", neither blank is meant. Otherwise a name may end in one. */
	palette_map_put(loader->map, is_blank(value.ptr[0]) ? span_trim_end(name) : name, color);
	return true;
}

bool palette_map_load(struct palette_map *map, const char *path, struct error *error)
{
	if (access(path, F_OK) != 0 && errno == ENOENT)
		return true;
	return side_file_read(path, read_entry, &(struct loader){ .map = map, .path = path },
			      error);
}

static int by_bytes(const void *a, const void *b)
{
	return span_compare(*(const struct span *)a, *(const struct span *)b);
}

bool palette_map_save(const struct palette_map *map, const char *path, struct error *error)
{
	struct output out;

	if (!output_replace(&out, path, error))
		return false;

	struct span *names = alloc_zeroed(map->names.count, sizeof(*names));

	for (size_t i = 0; i < map->names.count; i++)
		names[i] = map->names.texts[i];
	qsort(names, map->names.count, sizeof(*names), by_bytes);
	for (size_t i = 0; i < map->names.count; i++) {
		output_add(&out, names[i]);
		output_printf(&out, ARROW "%s\n", palette_map_get(map, names[i])->css);
	}
	free(names);
	return output_close(&out, error);
}

void palette_map_release(struct palette_map *map)
{
	intern_release(&map->names);
	free(map->colors);
}
