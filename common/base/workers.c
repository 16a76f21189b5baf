#include "common/base/workers.h"

#include <sched.h>
#include <unistd.h>

#define YIELDS_BEFORE_SLEEP 200 /* Most waits are shorter than it takes to wake a thread. */

struct team {
	void (*job)(void *context, size_t index);
	void *context;
	size_t jobs;
	atomic_size_t next;
};

static unsigned usable_cpus(void)
{
	cpu_set_t cpus;

	/* The call fails only where there are more CPUs than the set can hold. */
	return sched_getaffinity(0, sizeof(cpus), &cpus) == 0 ? (unsigned)CPU_COUNT(&cpus) :
								WORKERS_MAX;
}

unsigned workers_count(unsigned limit)
{
	unsigned count = limit ? limit : usable_cpus();

	return count < WORKERS_MAX ? count : WORKERS_MAX;
}

static void *work(void *argument)
{
	struct team *team = argument;

	for (size_t index; (index = atomic_fetch_add(&team->next, 1)) < team->jobs;)
		team->job(team->context, index);
	return NULL;
}

void workers_run(unsigned threads, size_t jobs, void (*job)(void *context, size_t index),
		 void *context)
{
	struct team team = { .job = job, .context = context, .jobs = jobs };
	pthread_t helpers[WORKERS_MAX];
	size_t started = 0;

	while (started + 1 < threads && started + 1 < jobs && started < WORKERS_MAX &&
	       pthread_create(&helpers[started], NULL, work, &team) == 0)
		started++;
	work(&team);
	while (started > 0)
		pthread_join(helpers[--started], NULL);
}

void workers_init_lock(pthread_mutex_t *lock)
{
	pthread_mutexattr_t attributes;

	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ADAPTIVE_NP);
	pthread_mutex_init(lock, &attributes);
	pthread_mutexattr_destroy(&attributes);
}

void turns_wait(struct turns *turns, uint64_t turn)
{
	for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
		if (turns->current == turn)
			return;
		sched_yield();
	}
	pthread_mutex_lock(&turns->lock);
	while (turns->current != turn)
		pthread_cond_wait(&turns->changed, &turns->lock);
	pthread_mutex_unlock(&turns->lock);
}

void turns_pass(struct turns *turns, uint64_t next)
{
	pthread_mutex_lock(&turns->lock);
	turns->current = next;
	pthread_cond_broadcast(&turns->changed);
	pthread_mutex_unlock(&turns->lock);
}
