/* drain.h - the thread that empties the rings into the queue, in rounds as perf does.
 *
 * It does only what cannot wait: it cuts each copy of a stack down to the part that the kernel
 * filled, and opens each mapped file before that can be deleted.
 *
 * No priority makes that thread punctual: its CPU may be stuck in the kernel, or in a VM not be
 * running at all, while the target fills a ring on another. So each ring has a standby thread on
 * its own CPU, which takes a round when the ring is filling. Whatever stops that CPU stops the
 * ring's events too. */
#ifndef RECORD_SOURCES_BUILTIN_DRAIN_H
#define RECORD_SOURCES_BUILTIN_DRAIN_H

#include <stdatomic.h>

#include "common/symbols/process/held-files.h"
#include "record/sources/builtin/counters.h"
#include "record/sources/builtin/queue.h"
#include "record/sources/builtin/sieve.h"

/* What went by. */
struct drain_counts {
	uint64_t clock_time; /* The nanoseconds that the samples of cpu-clock stand for. */
	uint64_t repeated_time; /* The same for those that a thread's second counter took again. */
	uint64_t throttles, exits;
};

/* Set what is not private, and zero the rest. */
struct drain {
	struct counters *counters;
	const struct event_specs *specs;
	struct held_files *files;
	struct queue *queue;
	struct sieve *sieve; /* May be NULL. */
	bool has_priority; /* The target waits for it, rather than lose events. */
	bool tells_time; /* Even while nothing happens. */
	bool is_endless;
	uint64_t start; /* Samples and switches from before this time are dropped. */

	/* Private. */
	_Atomic uint64_t end;
	int stop;
	pthread_t thread;
	atomic_bool is_busy; /* Some thread is taking a round. */
	pthread_mutex_t lock; /* That thread has it, and with it all that follows. */
	struct drain_counts counts;
	size_t rounds;
	bool last_round_had_records;
	struct buffer parcel, wrapped;
	struct recent_counter *recent;
};

void drain_start(struct drain *drain);

/* Fails during a round rather than wait, as a round may be waiting for the reader. */
bool drain_peek_counts(struct drain *drain, struct drain_counts *counts);

/* Samples and switches from after this time are dropped. */
void drain_end_at(struct drain *drain, uint64_t end);

/* Once the counters are off. Returns when the rings are empty. */
void drain_finish(struct drain *drain);

#endif
