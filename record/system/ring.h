/* ring.h - the memory through which the kernel hands over the records of perf events. */
#ifndef RECORD_SYSTEM_RING_H
#define RECORD_SYSTEM_RING_H

#include <linux/perf_event.h>
#include <sys/types.h>

#include "common/base/buffer.h"

struct ring {
	struct perf_event_mmap_page *control; /* NULL when closed. */
	size_t mapped;
};

struct task_event {
	uint32_t type;
	uint16_t misc;
	uint64_t time;
	struct span body; /* What follows the header, without the time. */
};

/* The ring of an event that counts nothing, and tells of tasks. `wanted` has the clock, and the
 * bits of the events. `pages` is a power of two. An open ring holds no descriptor. On failure errno
 * holds the cause. */
bool ring_open(struct ring *ring, struct perf_event_attr wanted, pid_t pid, int cpu, size_t pages);

/* The same for an open event, which stays the caller's. */
bool ring_map(struct ring *ring, int event, size_t pages);

/* The oldest record with its header, or an empty span. It lies in the ring, or in `storage` if it
 * wraps around, and lasts until ring_pass() frees its room. */
struct span ring_peek(const struct ring *ring, struct buffer *storage);
void ring_pass(struct ring *ring, struct span record);

/* For ring_open(): takes the oldest event. Its body lies in `storage`. */
bool ring_take(struct ring *ring, struct task_event *event, struct buffer *storage);

/* Whether a quarter of it is taken. Any thread may ask. */
bool ring_is_filling(const struct ring *ring);

/* Drops all that has arrived so far. */
void ring_skip(struct ring *ring);

void ring_close(struct ring *ring);

#endif
