#include "record/target/tasks/ring.h"

#include <sys/mman.h>
#include <unistd.h>

#include "record/system/machine.h"

bool ring_open(struct ring *ring, struct perf_event_attr wanted, pid_t pid, int cpu, size_t pages)
{
	size_t size = (1 + pages) * (size_t)sysconf(_SC_PAGESIZE);
	void *memory;
	int fd;

	wanted.type = PERF_TYPE_SOFTWARE;
	wanted.config = PERF_COUNT_SW_DUMMY;
	wanted.exclude_kernel = 1;
	wanted.sample_type = PERF_SAMPLE_TIME;
	wanted.sample_id_all = 1;
	wanted.use_clockid = 1;
	fd = machine_open_event(&wanted, pid, cpu);
	if (fd < 0)
		return false;
	memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd); /* The mapping keeps the event alive. */
	if (memory == MAP_FAILED)
		return false;
	*ring = (struct ring){ memory, size };
	return true;
}

static uint64_t head_of(const struct ring *ring)
{
	return __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
}

static void free_up_to(struct ring *ring, uint64_t tail)
{
	__atomic_store_n(&ring->control->data_tail, tail, __ATOMIC_RELEASE);
}

static void copy_out(const struct ring *ring, uint64_t position, void *bytes, size_t size)
{
	const char *data = (const char *)ring->control + ring->control->data_offset;
	size_t start = position % ring->control->data_size;
	size_t to_end = ring->control->data_size - start, first = size < to_end ? size : to_end;

	memcpy(bytes, data + start, first);
	memcpy((char *)bytes + first, data, size - first);
}

bool ring_take(struct ring *ring, struct task_event *event, struct buffer *storage)
{
	uint64_t tail = ring->control->data_tail;
	struct perf_event_header header;
	size_t size;

	if (tail == head_of(ring))
		return false;
	copy_out(ring, tail, &header, sizeof(header));
	size = header.size - sizeof(header) - sizeof(event->time);
	storage->len = 0;
	copy_out(ring, tail + sizeof(header), buffer_reserve(storage, size), size);
	storage->len = size;
	*event = (struct task_event){ header.type, header.misc, .body = buffer_span(storage) };
	copy_out(ring, tail + sizeof(header) + size, &event->time, sizeof(event->time));
	free_up_to(ring, tail + header.size);
	return true;
}

void ring_skip(struct ring *ring)
{
	free_up_to(ring, head_of(ring));
}

void ring_close(struct ring *ring)
{
	if (ring->control)
		munmap(ring->control, ring->mapped);
	ring->control = NULL;
}
