#include "record/sources/builtin/queue.h"

#include <sys/sysinfo.h>
#include <unistd.h>

#define MOST_BYTES ((size_t)1 << 30)

struct parcel {
	struct parcel *next;
	struct span unread;
	struct buffer bytes;
};

struct queue queue_open(void)
{
	return (struct queue){
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.most = lesser((size_t)get_phys_pages() / 16 * (size_t)getpagesize(), MOST_BYTES),
	};
}

static struct parcel *parcel_new(struct buffer *records)
{
	struct parcel *parcel = alloc_zeroed(1, sizeof(*parcel));

	*parcel = (struct parcel){ NULL, buffer_span(records), *records };
	*records = (struct buffer){ 0 };
	return parcel;
}

static void unlock_and_tell(struct queue *queue)
{
	pthread_mutex_unlock(&queue->lock);
	pthread_cond_broadcast(&queue->changed);
}

void queue_add(struct queue *queue, struct buffer *records)
{
	if (!records->len)
		return;

	struct parcel *parcel = parcel_new(records);

	pthread_mutex_lock(&queue->lock);
	while (queue->bytes > queue->most)
		pthread_cond_wait(&queue->changed, &queue->lock);
	*(queue->first ? &queue->last->next : &queue->first) = parcel;
	queue->last = parcel;
	queue->bytes += parcel->unread.len;
	unlock_and_tell(queue);
}

void queue_add_first(struct queue *queue, struct buffer *records)
{
	if (!records->len)
		return;

	struct parcel *parcel = parcel_new(records);

	pthread_mutex_lock(&queue->lock);
	parcel->next = queue->first;
	if (!queue->first)
		queue->last = parcel;
	queue->first = parcel;
	queue->bytes += parcel->unread.len;
	unlock_and_tell(queue);
}

void queue_end(struct queue *queue)
{
	pthread_mutex_lock(&queue->lock);
	queue->ended = true;
	unlock_and_tell(queue);
}

/* The copying is done without the lock, for which the other thread must never wait long. */
size_t queue_read(struct queue *queue, char *room, size_t size)
{
	pthread_mutex_lock(&queue->lock);
	while (!queue->first && !queue->ended)
		pthread_cond_wait(&queue->changed, &queue->lock);

	struct parcel *parcel = queue->first;

	size = parcel ? lesser(size, parcel->unread.len) : 0;
	if (parcel && size == parcel->unread.len)
		queue->first = parcel->next;
	queue->bytes -= size;
	unlock_and_tell(queue);
	if (!parcel)
		return 0;
	memcpy(room, parcel->unread.ptr, size);
	parcel->unread = span_from(parcel->unread, size);
	if (!parcel->unread.len) {
		buffer_release(&parcel->bytes);
		free(parcel);
	}
	return size;
}
