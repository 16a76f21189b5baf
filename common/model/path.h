/* path.h - a stack in the making, as ids of locations. Zeroed, it is empty; `depth = 0` reuses one.
 */
#ifndef COMMON_MODEL_PATH_H
#define COMMON_MODEL_PATH_H

#include "common/base/alloc.h"

struct path {
	uint32_t *frames;
	size_t depth, capacity;
};

static inline void path_push(struct path *path, uint32_t location)
{
	ARRAY_RESERVE(path->frames, path->capacity, path->depth + 1);
	path->frames[path->depth++] = location;
}

static inline void path_append(struct path *path, const uint32_t *frames, size_t count)
{
	if (!count)
		return;
	ARRAY_RESERVE(path->frames, path->capacity, path->depth + count);
	memcpy(path->frames + path->depth, frames, count * sizeof(*frames));
	path->depth += count;
}

/* Reverses the frames from `start` on. Tracers print the leaf first; a profile wants the root. */
static inline void path_reverse(struct path *path, size_t start)
{
	for (size_t end = path->depth; start + 1 < end; start++, end--) {
		uint32_t first = path->frames[start];

		path->frames[start] = path->frames[end - 1];
		path->frames[end - 1] = first;
	}
}

static inline void path_release(struct path *path)
{
	free(path->frames);
	*path = (struct path){ 0 };
}

#endif
