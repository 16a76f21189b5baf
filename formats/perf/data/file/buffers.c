#include "formats/perf/data/file/buffers.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/alloc.h"

#define BUFFER_SIZE (5 * RECORD_SIZE_MAX)

static struct record_buffer *hand_out(struct buffers *buffers, struct record_buffer *buffer)
{
	buffer->holders = 1;
	buffers->held += buffer->size;
	return buffer;
}

/* They are kept, since malloc() would hand their pages to the kernel and fault them in again. */
struct record_buffer *buffers_take_empty(struct buffers *buffers)
{
	struct record_buffer *buffer = buffers->spares;

	if (buffer) {
		buffers->spares = buffer->next_spare;
	} else {
		buffer = alloc_zeroed(1, sizeof(*buffer));
		buffer->bytes = alloc_aligned(buffer->size = BUFFER_SIZE);
	}
	return hand_out(buffers, buffer);
}

static void on_missing_page(int signal)
{
	die("a file shrank, or its disk failed, while it was being read");
}

struct record_buffer *buffers_map(struct buffers *buffers, const struct input *in, uint64_t start,
				  uint64_t end, struct error *error)
{
	uint64_t from = in->origin + start - (in->origin + start) % (uint64_t)getpagesize();
	size_t size = (size_t)(in->origin + end - from);
	char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, in->fd, (off_t)from);

	if (bytes == MAP_FAILED) {
		error_set(error, "cannot read %s (%m)", in->name);
		return NULL;
	}
	sigaction(SIGBUS, &(struct sigaction){ .sa_handler = on_missing_page }, NULL);

	struct record_buffer *buffer = alloc_zeroed(1, sizeof(*buffer));

	*buffer = (struct record_buffer){ bytes, size, .is_mapped = true };
	return hand_out(buffers, buffer);
}

void buffers_give_back(struct buffers *buffers, struct record_buffer *buffer)
{
	buffers->held -= buffer->size;
	if (buffer->is_mapped) {
		munmap(buffer->bytes, buffer->size);
		free(buffer);
	} else {
		buffer->next_spare = buffers->spares;
		buffers->spares = buffer;
	}
}

void buffers_release(struct buffers *buffers)
{
	for (struct record_buffer *spare; (spare = buffers->spares); free(spare)) {
		buffers->spares = spare->next_spare;
		free(spare->bytes);
	}
}
