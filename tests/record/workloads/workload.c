/* workload.c - programs whose profile is known in advance, chosen by the first argument.
 * With "gated" before it, the work starts once a byte arrives on standard input.
 * With ANNOUNCE in the environment, it first says that it runs. */
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Keeps a function whole and under its own name. Tail calls are turned off when compiling. */
#define NAMED static __attribute__((noinline, used))

static void *volatile kept;
static volatile unsigned long sink;

static long microseconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Goes by the thread's CPU time, so that a loaded machine changes nothing. The kernel also charges
 * a thread for some stalls of a virtual CPU, in which no clock samples it, so those are left out.
 */
NAMED void burn(long milliseconds)
{
	long last = microseconds(CLOCK_THREAD_CPUTIME_ID), now;

	for (long left = milliseconds * 1000; left > 0; last = now) {
		for (int i = 0; i < 100000; i++)
			sink += (unsigned long)i;
		now = microseconds(CLOCK_THREAD_CPUTIME_ID);
		left -= now - last < 2000 ? now - last : 2000;
	}
}

NAMED void seventy(void)
{
	burn(700);
}

NAMED void twenty(void)
{
	burn(200);
}

NAMED void ten(void)
{
	burn(100);
}

static void cpu(void)
{
	seventy();
	twenty();
	ten();
}

/* A sleep lasts longer than asked on a loaded machine, so the truth is measured and printed. */
static void report(const char *name, long start)
{
	fprintf(stderr, "truth %s %ld\n", name, microseconds(CLOCK_MONOTONIC) - start);
}

NAMED void pause_for(long milliseconds)
{
	nanosleep(&(struct timespec){ .tv_nsec = milliseconds * 1000000 }, NULL);
}

NAMED void long_nap(void)
{
	long start = microseconds(CLOCK_MONOTONIC);

	for (int i = 0; i < 3; i++)
		pause_for(200);
	report("long_nap", start);
}

NAMED void short_nap(void)
{
	long start = microseconds(CLOCK_MONOTONIC);

	pause_for(300);
	report("short_nap", start);
}

static void sleeps(void)
{
	long_nap();
	short_nap();
}

static void mixed(void)
{
	seventy();
	long_nap();
}

NAMED void *in_thread(void *unused)
{
	burn(100);
	kept = malloc(1111);
	return unused;
}

NAMED void in_child(void)
{
	burn(100);
	kept = malloc(2222);
}

NAMED void after_exec(void)
{
	burn(100);
	kept = malloc(3333);
}

/* A thread, a child and a child that runs a program: all gone before the recording ends. */
static void family(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, in_thread, NULL);
	pthread_join(thread, NULL);
	if (fork() == 0) {
		in_child();
		_exit(0);
	}
	if (fork() == 0) {
		execl("/proc/self/exe", "workload", "after-exec", NULL);
		_exit(1);
	}
	while (wait(NULL) > 0)
		;
}

NAMED void take_turns(int turns)
{
	for (int i = 0; i < turns; i++) {
		kept = malloc(10);
		sched_yield();
	}
}

/* Children that switch to each other, and exit while the rest go on. */
static void siblings(void)
{
	for (int i = 1; i <= 8; i++) {
		if (fork() == 0) {
			take_turns(10 * i);
			_exit(0);
		}
	}
	while (wait(NULL) > 0)
		;
}

/* Two threads that want the one CPU that the test allows them. */
static void rivals(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, in_thread, NULL);
	twenty();
	pthread_join(thread, NULL);
}

static pthread_mutex_t held = PTHREAD_MUTEX_INITIALIZER;

NAMED void wait_for_lock(void)
{
	pthread_mutex_lock(&held);
}

NAMED void *stuck_thread(void *unused)
{
	wait_for_lock();
	return unused;
}

NAMED void wait_for_thread(pthread_t thread)
{
	pthread_join(thread, NULL);
}

static void deadlock(void)
{
	pthread_t thread;

	pthread_mutex_lock(&held);
	pthread_create(&thread, NULL, stuck_thread, NULL);
	wait_for_thread(thread);
}

NAMED void use_malloc(void)
{
	for (int i = 0; i < 100; i++)
		free(kept = malloc(1000));
}

NAMED void use_calloc(void)
{
	for (int i = 0; i < 10; i++)
		free(kept = calloc(30, 70));
}

NAMED void use_realloc(void)
{
	kept = NULL;
	kept = realloc(kept, 500);
	kept = realloc(kept, 7000);
	free(kept);
}

/* The C library serves a small alignment through malloc, and a large one by itself. */
NAMED void use_aligned(void)
{
	void *block;

	for (size_t alignment = 16; alignment <= 64; alignment *= 4) {
		free(kept = memalign(alignment, 100));
		free(kept = aligned_alloc(alignment, 640));
		if (posix_memalign(&block, alignment, 3000) == 0)
			free(kept = block);
	}
	free(kept = valloc(10000));
	free(kept = pvalloc(20480));
}

NAMED void use_strdup(void)
{
	static const char *volatile text = "twelve bytes";

	free(kept = strdup(text));
}

NAMED void leak_many(void)
{
	for (int i = 0; i < 6000; i++)
		kept = malloc(24);
}

NAMED void leak_half(void)
{
	for (int i = 0; i < 10; i++) {
		kept = calloc(1, 512);
		if (i % 2)
			free(kept);
	}
}

NAMED void first_owner(void)
{
	kept = malloc(100);
}

NAMED void leak_grown(void)
{
	first_owner();
	kept = realloc(kept, 9000);
}

NAMED void leak_aligned(void)
{
	void *block;

	if (posix_memalign(&block, 64, 777) == 0)
		kept = block;
}

/* A realloc that fails leaves the block alive; one to size 0 frees it. */
NAMED void leak_despite_realloc(void)
{
	static volatile size_t absurd = (size_t)1 << 60, nothing = 0;

	kept = malloc(55);
	kept = realloc(kept, absurd);
	kept = malloc(66);
	kept = realloc(kept, nothing); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
}

static void memory(void)
{
	use_malloc();
	use_calloc();
	use_realloc();
	use_aligned();
	use_strdup();
	leak_many();
}

static void leaks(void)
{
	memory();
	leak_half();
	leak_grown();
	leak_aligned();
	leak_despite_realloc();
}

NAMED void *wrap_malloc(size_t size)
{
	return kept = malloc(size);
}

NAMED void burst_kept(void)
{
	wrap_malloc(48);
}

NAMED void burst_freed(void)
{
	free(wrap_malloc(16));
}

static void burst(void)
{
	for (int i = 0; i < 50000; i++) {
		burst_kept();
		burst_freed();
	}
}

static void churn(void)
{
	for (;;)
		burst_freed();
}

NAMED void touch_pages(void)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	volatile char *pages = mmap(NULL, 3000 * page, PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise((void *)pages, 3000 * page, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < 3000; i++)
		pages[i * page] = 1;
}

NAMED void transfer(int channel, long size)
{
	sink += (unsigned long)(channel + size);
}

NAMED void often(void)
{
	for (int i = 0; i < 300; i++)
		transfer(1, 10);
}

NAMED void seldom(void)
{
	for (int i = 0; i < 7; i++)
		transfer(2, 5000000000);
}

NAMED void read_zeros(void)
{
	static char block[4096];
	int fd = open("/dev/zero", O_RDONLY);

	for (int i = 0; i < 25; i++)
		sink += (unsigned long)read(fd, block, sizeof(block));
	close(fd);
}

static inline __attribute__((always_inline)) void melted(void)
{
	transfer(3, 1);
}

static void inlined(void)
{
	melted();
}

static void calls(void)
{
	often();
	seldom();
	read_zeros();
}

NAMED void descend(int depth) /* NOLINT(misc-no-recursion) */
{
	pause_for(50);
	if (depth > 1)
		descend(depth - 1);
	sink++;
}

NAMED void recursive(void)
{
	long start = microseconds(CLOCK_MONOTONIC);

	descend(4);
	descend(4);
	report("recursive", start);
}

NAMED void serve(long milliseconds)
{
	pause_for(milliseconds);
}

NAMED void quick_request(void)
{
	serve(2);
}

NAMED void slow_request(void)
{
	long start = microseconds(CLOCK_MONOTONIC);

	serve(600);
	report("slow_request", start);
}

static void spikes(void)
{
	for (int i = 0; i < 40; i++)
		quick_request();
	slow_request();
}

NAMED void forever(void)
{
	for (;;)
		burn(10);
}

static void *run_forever(void *unused)
{
	forever();
	return unused;
}

static void headless(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, run_forever, NULL);
	pthread_exit(NULL);
}

static const char *next_program;

static void become(void)
{
	use_malloc();
	execl(next_program, next_program, "100000", NULL);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level fills a quarter of a kilobyte. */
NAMED void dive(int levels)
{
	volatile char room[232];

	room[0] = 0;
	if (levels > 0) {
		dive(levels - 1);
	} else {
		burn(100);
		touch_pages();
		pause_for(50);
	}
	sink += room[0];
}

NAMED void deep(void)
{
	dive(160);
}

/* Few frames, but more of the stack than the kernel copies. */
NAMED void hoard(void)
{
	volatile char room[100000];

	for (size_t i = 0; i < sizeof(room); i++)
		room[i] = 0;
	burn(100);
}

NAMED void *live_briefly(void *unused)
{
	sink += (unsigned long)getppid();
	usleep(20000);
	return NULL;
}

/* Starts threads all the time. Each makes one call at its birth. */
NAMED void breed(void)
{
	for (pthread_t thread;; usleep(200))
		if (pthread_create(&thread, NULL, live_briefly, NULL) == 0)
			pthread_detach(thread);
}

static const struct {
	const char *name;
	void (*run)(void);
} workloads[] = {
	{ "deep", deep },	  { "hoard", hoard },		{ "breed", breed },
	{ "cpu", cpu },		  { "sleeps", sleeps },		{ "mixed", mixed },
	{ "family", family },	  { "after-exec", after_exec }, { "siblings", siblings },
	{ "rivals", rivals },	  { "deadlock", deadlock },	{ "memory", memory },
	{ "leaks", leaks },	  { "burst", burst },		{ "churn", churn },
	{ "spikes", spikes },	  { "faults", touch_pages },	{ "calls", calls },
	{ "inlined", inlined },	  { "recursive", recursive },	{ "forever", forever },
	{ "headless", headless }, { "become", become },
};

NAMED void wait_at_gate(void)
{
	char byte;

	sink += (unsigned long)read(STDIN_FILENO, &byte, 1);
}

int main(int argc, char **argv)
{
	if (getenv("ANNOUNCE"))
		sink += (unsigned long)write(STDOUT_FILENO, "runs\n", 5);
	if (argc >= 3 && strcmp(argv[1], "gated") == 0)
		wait_at_gate();
	next_program = argv[argc > 1 ? argc - 2 : 0];
	for (size_t i = 0; i < sizeof(workloads) / sizeof(*workloads); i++) {
		if (strcmp(argv[argc - 1], workloads[i].name) == 0) {
			workloads[i].run();
			return 0;
		}
	}
	fputs("usage: workload [gated] [PROGRAM] NAME\n", stderr);
	return 2;
}
