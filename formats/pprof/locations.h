/* locations.h - the frames that each location of a pprof file stands for. */
#ifndef FORMATS_PPROF_LOCATIONS_H
#define FORMATS_PPROF_LOCATIONS_H

#include "common/model/path.h"
#include "common/model/profile.h"
#include "common/tables/memo.h"
#include "formats/pprof/file.h"

struct pprof_locations {
	struct pprof_location {
		uint32_t start, depth; /* In `frames`: the inlined calls, then their caller. */
		bool unnamed;
	} * items; /* As in the file's table. */
	struct path frames;

	/* Private. */
	bool *dropped; /* By frame id, if the file asks to drop any. */
	size_t dropped_count;
};

/* Adds the frames to the profile. `known` serves the files of a series, whose frames are mostly the
 * same. Release the locations even if this fails. */
bool pprof_locations_name(struct pprof_locations *locations, struct pprof_file *file,
			  struct profile *profile, struct memo *known);

/* Completes a stack of those frames, root first. It is cut where the file's drop_frames asks:
 * allocators hide themselves so. And an inlined call stands for its callers too. */
void pprof_locations_settle(const struct pprof_locations *locations, const struct profile *profile,
			    struct path *path);

void pprof_locations_release(struct pprof_locations *locations);

#endif
