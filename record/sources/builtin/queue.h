/* queue.h - records on their way from the thread that empties the rings to the one that folds
 * them. It takes up the slack while the second reads a large program's symbols. */
#ifndef RECORD_SOURCES_BUILTIN_QUEUE_H
#define RECORD_SOURCES_BUILTIN_QUEUE_H

#include <pthread.h>
#include <stdatomic.h>

#include "common/base/buffer.h"

struct queue {
	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct parcel *first, *last, *spares;
	atomic_size_t bytes;
	size_t most, spare_count;
	bool has_news; /* Only the thread that adds uses it. */
	bool ended;
};

void queue_open(struct queue *queue);
void queue_release(struct queue *queue); /* It must be empty. */

/* Takes over the bytes, if there are any. It waits while the queue is full, and the kernel then
 * counts what it has to drop. */
void queue_add(struct queue *queue, struct buffer *records);

bool queue_is_full(const struct queue *queue); /* Never waits. */

/* The reader sleeps until this is called, so that we do not take two CPUs at once. */
void queue_wake(struct queue *queue);

/* As queue_add(), but ahead of all else. Only before the first read. */
void queue_add_first(struct queue *queue, struct buffer *records);

void queue_end(struct queue *queue);

/* Waits for some bytes. Returns 0 once the queue has ended and is empty. */
size_t queue_read(struct queue *queue, char *room, size_t size);

#endif
