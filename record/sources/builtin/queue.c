#include "record/sources/builtin/queue.h"

#include <sys/sysinfo.h>
#include <unistd.h>

#include "common/system/threads.h"

#define MOST_BYTES ((size_t)1 << 30)
#define MOST_SPARES 64

struct parcel {
	struct parcel *next;
	struct span unread;
	struct buffer bytes;
};

void queue_open(struct queue *queue)
{
	*queue = (struct queue){
		.changed = PTHREAD_COND_INITIALIZER,
		.most = lesser((size_t)get_phys_pages() / 16 * (size_t)getpagesize(), MOST_BYTES),
	};
	thread_init_urgent_lock(&queue->lock);
}

static void free_spare(struct queue *queue)
{
	struct parcel *spare = queue->spares;

	queue->spares = spare->next;
	queue->spare_count--;
	buffer_release(&spare->bytes);
	free(spare);
}

/* The caller has the lock. It gets the memory of a parcel that has been read, if there is one, as
 * malloc() would hand those pages to the kernel and fault them in again. The reader frees none: it
 * would take malloc()'s lock for the caller's memory, and might lose its CPU while it has that. */
static struct parcel *wrap(struct queue *queue, struct buffer *records)
{
	if (queue->spare_count > MOST_SPARES)
		free_spare(queue);

	struct parcel *parcel = queue->spares ? queue->spares : alloc_zeroed(1, sizeof(*parcel));
	struct buffer empty = parcel->bytes;

	queue->spare_count -= queue->spares != NULL;
	queue->spares = parcel->next;
	queue->bytes += records->len;
	*parcel = (struct parcel){ NULL, buffer_span(records), *records };
	*records = empty;
	records->len = 0;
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
	pthread_mutex_lock(&queue->lock);
	while (queue_is_full(queue)) {
		queue_wake(queue);
		pthread_cond_wait(&queue->changed, &queue->lock);
	}

	struct parcel *parcel = wrap(queue, records);

	*(queue->first ? &queue->last->next : &queue->first) = parcel;
	queue->last = parcel;
	queue->has_news = true;
	pthread_mutex_unlock(&queue->lock);
}

bool queue_is_full(const struct queue *queue)
{
	return queue->bytes > queue->most;
}

void queue_wake(struct queue *queue)
{
	if (queue->has_news)
		pthread_cond_broadcast(&queue->changed);
	queue->has_news = false;
}

void queue_add_first(struct queue *queue, struct buffer *records)
{
	if (!records->len)
		return;
	pthread_mutex_lock(&queue->lock);

	struct parcel *parcel = wrap(queue, records);

	parcel->next = queue->first;
	if (!queue->first)
		queue->last = parcel;
	queue->first = parcel;
	pthread_mutex_unlock(&queue->lock);
}

void queue_end(struct queue *queue)
{
	pthread_mutex_lock(&queue->lock);
	queue->ended = true;
	unlock_and_tell(queue);
}

static void keep_as_spare(struct queue *queue, struct parcel *parcel)
{
	pthread_mutex_lock(&queue->lock);
	parcel->next = queue->spares;
	queue->spares = parcel;
	queue->spare_count++;
	pthread_mutex_unlock(&queue->lock);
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
	if (!parcel->unread.len)
		keep_as_spare(queue, parcel);
	return size;
}

void queue_release(struct queue *queue)
{
	while (queue->spares)
		free_spare(queue);
}
