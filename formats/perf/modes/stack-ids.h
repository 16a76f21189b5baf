/* stack-ids.h - a number for each distinct stack with its labels, for a mode that can weigh it only
 * later. The numbers count up from 0. */
#ifndef FORMATS_PERF_MODES_STACK_IDS_H
#define FORMATS_PERF_MODES_STACK_IDS_H

#include "common/model/path.h"
#include "common/tables/intern.h"

/* The path is left as it was. */
static inline uint32_t stack_ids_add(struct intern *ids, struct path *path, uint32_t labels)
{
	path_push(path, labels);
	return intern_add(ids, (struct span){ (const char *)path->frames,
					      path->depth-- * sizeof(*path->frames) });
}

/* The result is only for reading. */
static inline struct path stack_ids_path(const struct intern *ids, uint32_t id, uint32_t *labels)
{
	struct path path = { (uint32_t *)ids->texts[id].ptr,
			     .depth = ids->texts[id].len / sizeof(uint32_t) - 1 };

	*labels = path.frames[path.depth];
	return path;
}

#endif
