/* buffers.h - the memory that records lie in. It belongs to one thread at a time.
 *
 * A file is mapped, a window at a time, and not read: where samples carry their stacks, most of
 * its bytes are never looked at. */
#ifndef FORMATS_PERF_DATA_FILE_BUFFERS_H
#define FORMATS_PERF_DATA_FILE_BUFFERS_H

#include "common/io/input.h"

#define RECORD_SIZE_MAX ((size_t)64 << 10)

struct record_buffer {
	char *bytes;
	size_t size;
	size_t holders; /* How many still use its records. */
	bool is_mapped;
	struct record_buffer *next_spare;
};

/* Starts zeroed. */
struct buffers {
	size_t held; /* The bytes of those in use. */
	struct record_buffer *spares;
};

/* Each of these two returns a buffer that has one holder. This one has room for several records. */
struct record_buffer *buffers_take_empty(struct buffers *buffers);

/* Its last bytes are those of a seekable input from `start` to `end`. May return NULL. */
struct record_buffer *buffers_map(struct buffers *buffers, const struct input *in, uint64_t start,
				  uint64_t end, struct error *error);

void buffers_give_back(struct buffers *buffers, struct record_buffer *buffer);
void buffers_release(struct buffers *buffers); /* All must have been given back. */

#endif
