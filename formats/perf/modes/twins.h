/* twins.h - gives frames another kind, which chooses their mark and their colour. */
#ifndef FORMATS_PERF_MODES_TWINS_H
#define FORMATS_PERF_MODES_TWINS_H

#include "common/model/path.h"
#include "common/model/profile.h"

/* Set the first two, zero the last, and release it at the end. */
struct twins {
	struct profile *profile;
	enum frame_kind kind;
	struct path known; /* By location: its twin, or NO_LOCATION until that is needed. */
};

/* Replaces the frames from `start` on. */
static inline void twins_replace(struct twins *twins, struct path *path, size_t start)
{
	struct path *known = &twins->known;

	for (size_t i = start; i < path->depth; i++) {
		uint32_t id = path->frames[i];

		while (known->depth <= id)
			path_push(known, NO_LOCATION);
		if (known->frames[id] == NO_LOCATION)
			known->frames[id] = profile_change_kind(twins->profile, id, twins->kind);
		path->frames[i] = known->frames[id];
	}
}

#endif
