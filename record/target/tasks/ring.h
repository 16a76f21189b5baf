/* ring.h - the kernel's own events about tasks, through a perf event that counts nothing. */
#ifndef RECORD_TARGET_TASKS_RING_H
#define RECORD_TARGET_TASKS_RING_H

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

/* `wanted` has the clock, and the bits of the events. `pages` is a power of two.
 * An open ring holds no descriptor. On failure errno holds the cause. */
bool ring_open(struct ring *ring, struct perf_event_attr wanted, pid_t pid, int cpu, size_t pages);

/* Takes the oldest event. Its body lies in `storage`. */
bool ring_take(struct ring *ring, struct task_event *event, struct buffer *storage);

/* Drops all that has arrived so far. */
void ring_skip(struct ring *ring);

void ring_close(struct ring *ring);

#endif
