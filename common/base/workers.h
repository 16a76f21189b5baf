/* workers.h - runs one function on several threads and waits for them. */
#ifndef COMMON_BASE_WORKERS_H
#define COMMON_BASE_WORKERS_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "common/system/threads.h"

#define WORKERS_MAX 256

/* The threads to use for `--threads limit`; 0 gives one for each CPU that we may run on. */
unsigned workers_count(unsigned limit);

/* Calls job(context, i) once for each i below `jobs`, on up to `threads` threads, of which the
 * caller's is one. Threads that cannot be started are done without, so a job must never wait
 * for one that has not begun. */
void workers_run(unsigned threads, size_t jobs, void (*job)(void *context, size_t index),
		 void *context);

/* Locks a mutex that is held for up to 0.1 ms or so: a waiter yields its CPU before it sleeps. */
void workers_lock(pthread_mutex_t *lock);

/* Lets threads do something one at a time, in the order of their numbers. The first turn is 0. */
struct turns {
	_Atomic uint64_t current;
	pthread_mutex_t lock;
	pthread_cond_t changed;
};

#define TURNS_INIT                                                                     \
	{                                                                              \
		.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER \
	}

/* A turn lasts until its thread passes it on. */
void turns_wait(struct turns *turns, uint64_t turn);
void turns_pass(struct turns *turns, uint64_t next);

#endif
