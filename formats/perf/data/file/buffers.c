#include "formats/perf/data/file/buffers.h"

struct buffers buffers_open(const struct input *in, uint64_t start, uint64_t end)
{
	return (struct buffers){
		.in = in,
		.start = start,
		.end = in->seekable ? lesser(end, in->size) : 0,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.part_read = PTHREAD_COND_INITIALIZER,
	};
}

void buffers_close(struct buffers *buffers)
{
	for (size_t i = 0; i < PARTS_AHEAD; i++)
		free(buffers->ahead[i].buffer);
	for (struct record_buffer *spare; (spare = buffers->spares); free(spare))
		buffers->spares = spare->next_spare;
}

/* They are kept, since malloc() would hand their pages to the kernel and fault them in again. */
struct record_buffer *buffers_take_empty(struct buffers *buffers)
{
	pthread_mutex_lock(&buffers->lock);

	struct record_buffer *buffer = buffers->spares;

	if (buffer)
		buffers->spares = buffer->next_spare;
	pthread_mutex_unlock(&buffers->lock);
	return buffer ? buffer : alloc_aligned(sizeof(*buffer));
}

void buffers_give_back(struct buffers *buffers, struct record_buffer *buffer)
{
	pthread_mutex_lock(&buffers->lock);
	buffer->next_spare = buffers->spares;
	buffers->spares = buffer;
	pthread_mutex_unlock(&buffers->lock);
}

/* All but the first start on a page, from where the kernel copies fastest. */
static uint64_t start_of(const struct buffers *buffers, uint64_t part)
{
	uint64_t start = part ? (buffers->start / PART_SIZE + part) * PART_SIZE : buffers->start;

	return lesser(start, buffers->end);
}

static size_t size_of(const struct buffers *buffers, uint64_t part)
{
	return (size_t)(start_of(buffers, part + 1) - start_of(buffers, part));
}

static bool read_part(const struct buffers *buffers, uint64_t part, struct record_buffer *buffer,
		      struct error *error)
{
	return input_read_at(buffers->in, buffer->bytes + RECORD_SIZE_MAX, size_of(buffers, part),
			     start_of(buffers, part), error);
}

/* The caller has the lock, which is let go meanwhile. */
static bool read_next(struct buffers *buffers)
{
	uint64_t part = buffers->begun;

	if (part - buffers->taken == PARTS_AHEAD || size_of(buffers, part) == 0)
		return false;
	buffers->begun++;
	pthread_mutex_unlock(&buffers->lock);

	struct record_buffer *buffer = buffers_take_empty(buffers);
	struct error ignored;
	bool failed = !read_part(buffers, part, buffer, &ignored);

	pthread_mutex_lock(&buffers->lock);
	buffers->ahead[part % PARTS_AHEAD] = (struct part){ buffer, failed };
	pthread_cond_signal(&buffers->part_read);
	return true;
}

bool buffers_read_ahead(struct buffers *buffers)
{
	pthread_mutex_lock(&buffers->lock);

	bool has_read = read_next(buffers);

	pthread_mutex_unlock(&buffers->lock);
	return has_read;
}

struct record_buffer *buffers_take_part(struct buffers *buffers, size_t *size, struct error *error)
{
	uint64_t number = buffers->taken;
	struct part *slot = &buffers->ahead[number % PARTS_AHEAD], part;

	pthread_mutex_lock(&buffers->lock);
	while (!slot->buffer)
		if (!read_next(buffers))
			pthread_cond_wait(&buffers->part_read, &buffers->lock);
	part = *slot;
	slot->buffer = NULL;
	buffers->taken++;
	pthread_mutex_unlock(&buffers->lock);

	*size = size_of(buffers, number);
	/* A second try tells why. */
	if (!part.failed || read_part(buffers, number, part.buffer, error))
		return part.buffer;
	buffers_give_back(buffers, part.buffer);
	return NULL;
}
