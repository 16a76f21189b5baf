/* live.h - a recording that is still being made on this machine. The input holds only its header.
 * The reader takes the records as they come, on one thread, and counts each round before it waits
 * for the next. */
#ifndef FORMATS_PERF_DATA_FILE_LIVE_H
#define FORMATS_PERF_DATA_FILE_LIVE_H

#include "common/model/profile.h"

/* Looks at the profile while it grows. Times are those of the samples, in nanoseconds. The last two
 * calls come on the reader's thread. */
struct cutter {
	void (*begin)(struct cutter *cutter, uint64_t time);
	uint64_t (*next_cut)(struct cutter *cutter); /* Asked several times a second. */

	/* All that happened before the time is in the profile, and nothing later: a wait is cut
	 * there. The end is a cut too. `lost` counts the events that were lost so far. */
	void (*cut)(struct cutter *cutter, struct profile *profile, uint64_t time, uint64_t lost);

	bool takes_all; /* It leaves no stack, so the reader can forget what only they needed. */
};

struct live_recording {
	/* Waits for more bytes of records. Returns 0 at the end. */
	size_t (*read)(void *context, char *room, size_t size);
	void *context;
	struct held_files *files;
	struct cutter *cutter; /* Or NULL. */
};

#endif
