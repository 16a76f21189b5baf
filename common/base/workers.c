#include "common/base/workers.h"

#define YIELDS_BEFORE_SLEEP 200 /* Most waits are shorter than it takes to wake a thread. */

struct team {
	void (*job)(void *context, size_t index);
	void *context;
	size_t jobs;
	atomic_size_t next;
	cpu_set_t cpus; /* Those that the caller may run on; none if that is unknown. */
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

static void *help(void *argument)
{
	struct team *team = argument;

	sched_setaffinity(0, sizeof(team->cpus), &team->cpus);
	return work(team);
}

/* Linux may queue a new thread behind its maker for milliseconds while another CPU is idle. So a
 * helper starts on any other, and is then free to move. */
static bool start_helper(struct team *team, pthread_t *thread)
{
	cpu_set_t others = team->cpus;

	CPU_CLR((size_t)sched_getcpu(), &others);
	return (CPU_COUNT(&others) && thread_start(thread, &others, help, team)) ||
	       thread_start(thread, NULL, work, team);
}

void workers_run(unsigned threads, size_t jobs, void (*job)(void *context, size_t index),
		 void *context)
{
	struct team team = { .job = job, .context = context, .jobs = jobs };
	pthread_t helpers[WORKERS_MAX];
	size_t started = 0;

	if (threads > 1 && jobs > 1)
		sched_getaffinity(0, sizeof(team.cpus), &team.cpus);
	while (started + 1 < threads && started + 1 < jobs && started < WORKERS_MAX &&
	       start_helper(&team, &helpers[started]))
		started++;
	work(&team);
	while (started > 0)
		pthread_join(helpers[--started], NULL);
}

void workers_lock(pthread_mutex_t *lock)
{
	for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
		if (pthread_mutex_trylock(lock) == 0)
			return;
		sched_yield();
	}
	pthread_mutex_lock(lock);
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
