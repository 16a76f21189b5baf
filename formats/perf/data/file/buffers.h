/* buffers.h - the memory that records lie in, and the reading of a file into it.
 *
 * Copying from the page cache is much of the work where samples carry their stacks. So one thread
 * at a time takes the file's parts in order, and any other that has nothing to do reads ahead. */
#ifndef FORMATS_PERF_DATA_FILE_BUFFERS_H
#define FORMATS_PERF_DATA_FILE_BUFFERS_H

#include <pthread.h>

#include "common/base/alloc.h"
#include "common/io/input.h"

#define RECORD_SIZE_MAX ((size_t)64 << 10)
#define PART_SIZE ((size_t)256 << 10)
#define PARTS_AHEAD 16

struct record_buffer {
	size_t holders; /* How many still use its records; stream.h does the counting. */
	struct record_buffer *next_spare;

	/* A part comes after room for the start of a record that it ends. */
	_Alignas(CACHE_LINE) char bytes[RECORD_SIZE_MAX + PART_SIZE];
};

struct buffers {
	const struct input *in;
	uint64_t start, end;

	pthread_mutex_t lock; /* Guards the rest. */
	pthread_cond_t part_read;
	uint64_t begun, taken; /* Counts of parts. */
	struct part {
		struct record_buffer *buffer; /* NULL while it is being read. */
		bool failed;
	} ahead[PARTS_AHEAD];
	struct record_buffer *spares;
};

/* The parts lie between `start` and `end`. An input that is not seekable has none. */
struct buffers buffers_open(const struct input *in, uint64_t start, uint64_t end);
void buffers_close(struct buffers *buffers); /* All must have been given back. */

struct record_buffer *buffers_take_empty(struct buffers *buffers);
void buffers_give_back(struct buffers *buffers, struct record_buffer *buffer);

/* The next part, of which there must be one. Returns NULL if it cannot be read. */
struct record_buffer *buffers_take_part(struct buffers *buffers, size_t *size, struct error *error);

/* Reads a part for later. Returns false if enough are waiting, or none is left. */
bool buffers_read_ahead(struct buffers *buffers);

#endif
