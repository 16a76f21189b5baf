/* order.h - puts the records in order of time.
 *
 * perf empties one CPU's buffer after another, and marks the end of each round. Once a round has
 * ended, nothing can come that is older than the newest record of the round before. Each CPU's
 * records are in order already, so only their stretches are merged, where they lie. */
#ifndef FORMATS_PERF_DATA_FILE_ORDER_H
#define FORMATS_PERF_DATA_FILE_ORDER_H

#include "formats/perf/data/file/event-specs.h"

#define ORDER_LIMIT_MIB 1024 /* With more than this waiting, the oldest records go at once. */

/* Records that lie one after another, in order of time. It holds their buffer. */
struct stretch {
	uint64_t time; /* Of the first. */
	uint64_t number, round;
	struct record_buffer *buffer;
	const char *start, *end;
};

/* Set the first two members and zero the rest. */
struct order {
	struct stream *stream;
	const struct event_specs *specs;
	bool overflowed; /* The limit has put records out of order. */

	/* Private. */
	struct stretch *growing; /* Or NULL. */
	struct stretch **heap;
	size_t count, capacity;
	uint64_t stretches, rounds, latest, newest, newest_of_last_round, due, forced_out;
	struct record_buffer *current;
};

/* The record lasts until the next call, unless it is held. Returns false at the end. */
bool order_next(struct order *order, struct record *record);

/* Whether the next record has yet to be recorded. */
bool order_would_wait(const struct order *order);

void order_release(struct order *order);

/* 0 for a record that applies at once, as do perf's notes of what was there before it began. */
uint64_t order_time_of(const struct order *order, const struct record *record);

#endif
