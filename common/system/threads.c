#include "common/system/threads.h"

#define STACK_SIZE ((size_t)8 << 20)

bool thread_start(pthread_t *thread, const cpu_set_t *cpus, void *(*run)(void *argument),
		  void *argument)
{
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
#ifdef __GLIBC__
	if (cpus)
		pthread_attr_setaffinity_np(&attributes, sizeof(*cpus), cpus);
#else
	/* glibc follows `ulimit -s`, but musl gives 128 KiB, too little for the demangler. */
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
#endif

	bool started = pthread_create(thread, &attributes, run, argument) == 0;

	pthread_attr_destroy(&attributes);
	return started;
}

void thread_move(pthread_t thread, const cpu_set_t *cpus)
{
	pthread_setaffinity_np(thread, sizeof(*cpus), cpus);
}

/* musl's locks all spin. */
void thread_init_brief_lock(pthread_mutex_t *lock)
{
	pthread_mutexattr_t attributes;

	pthread_mutexattr_init(&attributes);
#ifdef __GLIBC__
	pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ADAPTIVE_NP);
#endif
	pthread_mutex_init(lock, &attributes);
	pthread_mutexattr_destroy(&attributes);
}

void thread_init_urgent_lock(pthread_mutex_t *lock)
{
	pthread_mutexattr_t attributes;

	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
	if (pthread_mutex_init(lock, &attributes) != 0) /* The kernel was built without that. */
		pthread_mutex_init(lock, NULL);
	pthread_mutexattr_destroy(&attributes);
}
