#include "record/system/ring.h"

#include <sys/mman.h>
#include <unistd.h>

#include "common/io/cursor.h"
#include "record/system/machine.h"

bool ring_map(struct ring *ring, int event, size_t pages)
{
	size_t size = (1 + pages) * (size_t)sysconf(_SC_PAGESIZE);
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);

	if (memory == MAP_FAILED)
		return false;
	*ring = (struct ring){ memory, size };
	return true;
}

bool ring_open(struct ring *ring, struct perf_event_attr wanted, pid_t pid, int cpu, size_t pages)
{
	bool mapped;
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
	mapped = ring_map(ring, fd, pages);
	close(fd); /* The mapping keeps the event alive. */
	return mapped;
}

static uint64_t head_of(const struct ring *ring)
{
	return __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
}

static void free_up_to(struct ring *ring, uint64_t tail)
{
	__atomic_store_n(&ring->control->data_tail, tail, __ATOMIC_RELEASE);
}

struct span ring_peek(const struct ring *ring, struct buffer *storage)
{
	const struct perf_event_mmap_page *control = ring->control;
	const char *data = (const char *)control + control->data_offset;
	size_t start = control->data_tail & (control->data_size - 1);
	size_t to_end = control->data_size - start;
	struct perf_event_header header;

	if (control->data_tail == head_of(ring))
		return SPAN("");
	memcpy(&header, data + start, sizeof(header));
	if (header.size <= to_end)
		return (struct span){ data + start, header.size };
	storage->len = 0;
	buffer_add(storage, (struct span){ data + start, to_end });
	buffer_add(storage, (struct span){ data, header.size - to_end });
	return buffer_span(storage);
}

void ring_pass(struct ring *ring, struct span record)
{
	free_up_to(ring, ring->control->data_tail + record.len);
}

bool ring_take(struct ring *ring, struct task_event *event, struct buffer *storage)
{
	struct span record = ring_peek(ring, storage);
	struct perf_event_header header;

	if (!record.len)
		return false;
	if (record.ptr != storage->ptr) {
		storage->len = 0;
		buffer_add(storage, record);
	}
	ring_pass(ring, record);

	struct cursor cursor = cursor_over(buffer_span(storage));

	take_into(&cursor, &header, sizeof(header));
	*event = (struct task_event){ header.type, header.misc,
				      .body = take_bytes(&cursor,
							 cursor.rest.len - sizeof(event->time)) };
	event->time = take_u64(&cursor);
	return true;
}

bool ring_is_filling(const struct ring *ring)
{
	uint64_t tail = __atomic_load_n(&ring->control->data_tail, __ATOMIC_ACQUIRE);

	return head_of(ring) - tail >= ring->control->data_size / 4;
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
