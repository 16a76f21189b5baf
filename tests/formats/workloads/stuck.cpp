/* Brings its threads to a halt in known places, and prints "ready". */
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

static pthread_barrier_t started;

static void rest()
{
	pthread_barrier_wait(&started);
	pause();
}

namespace shop
{
template <typename A, typename B> struct Queue {
	void operator()(const char *note, void (*then)())
	{
		then();
	}
};
} // namespace shop

static inline __attribute__((always_inline)) void inlined()
{
	shop::Queue<unsigned long, void (*)(int)>()("meet (me) at home.c:1 \" from x", rest);
}

static void *work(void *name)
{
	pthread_setname_np(pthread_self(), (const char *)name);
	inlined();
	return nullptr;
}

int main()
{
	pthread_t thread;

	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	pthread_barrier_init(&started, nullptr, 3);
	pthread_create(&thread, nullptr, work, (void *)"worker 1");
	pthread_create(&thread, nullptr, work, (void *)"worker 2");
	pthread_barrier_wait(&started);
	puts("ready");
	fflush(stdout);
	getchar();
	_exit(0);
}
