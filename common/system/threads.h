/* threads.h - threads and locks, where C libraries differ. */
#ifndef COMMON_SYSTEM_THREADS_H
#define COMMON_SYSTEM_THREADS_H

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

/* The thread gets a stack of some megabytes. `cpus`, unless NULL, is a wish for where it runs. */
bool thread_start(pthread_t *thread, const cpu_set_t *cpus, void *(*run)(void *argument),
		  void *argument);

/* From now on, the thread runs only on those CPUs. */
void thread_move(pthread_t thread, const cpu_set_t *cpus);

/* For a lock that is held briefly: a waiter spins a little before it sleeps. */
void thread_init_brief_lock(pthread_mutex_t *lock);

/* For a lock that a real-time thread may wait for: the holder gets that priority meanwhile. */
void thread_init_urgent_lock(pthread_mutex_t *lock);

#endif
