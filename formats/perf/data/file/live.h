/* live.h - a recording that is still being made on this machine. The input holds only its header.
 * The reader takes the records as they come, on one thread, and counts each round before it waits
 * for the next. */
#ifndef FORMATS_PERF_DATA_FILE_LIVE_H
#define FORMATS_PERF_DATA_FILE_LIVE_H

#include <stddef.h>

struct live_recording {
	/* Waits for more bytes of records. Returns 0 at the end. */
	size_t (*read)(void *context, char *room, size_t size);
	void *context;
	struct held_files *files;
};

#endif
