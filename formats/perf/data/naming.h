/* naming.h - gives a site the frames that the text of `perf script` would have led to. */
#ifndef FORMATS_PERF_DATA_NAMING_H
#define FORMATS_PERF_DATA_NAMING_H

#include "common/model/path.h"
#include "common/symbols/process/objects.h"
#include "formats/perf/naming/frames.h"

/* Set the namer and zero the rest. There is one for all sites, which it must meet in the order of
 * their samples. */
struct naming {
	struct frame_namer namer;
	struct path runs; /* Each site's frames are a part of this. */
	struct buffer symbol;
	uint64_t sites_met;
};

/* Adds the sites' frames to a path that has its leaf first. */
void naming_add(struct naming *naming, struct site *const *sites, size_t count, bool java,
		struct path *path);

void naming_release(struct naming *naming);

#endif
