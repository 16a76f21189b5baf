/* busy.c - a program to record. Each argument names a kind of work, done for a moment. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))
#define FOLDED inline __attribute__((always_inline))

static volatile uint64_t sink;

static FOLDED uint64_t scramble(uint64_t x)
{
	return (x ^ x >> 29) * 0x9e3779b97f4a7c15;
}

static FOLDED void churn(int rounds)
{
	for (int i = 0; i < rounds; i++)
		sink = scramble(sink + 1);
}

KEPT static void spin(void)
{
	churn(10 * 1000 * 1000);
}

static int compare(const void *a, const void *b)
{
	int order = memcmp(a, b, sizeof(uint64_t));

	sink++; /* As a mere jump to memcmp, it would be in hardly any sample. */
	return order;
}

/* Goes through the PLT into libc, and from there back again. */
KEPT static void sort(void)
{
	static uint64_t keys[200 * 1000];
	char text[32];

	for (size_t i = 0; i < sizeof(keys) / sizeof(*keys); i++) {
		snprintf(text, sizeof(text), "%zu", i);
		keys[i] = scramble(i + strlen(text));
	}
	qsort(keys, sizeof(keys) / sizeof(*keys), sizeof(*keys), compare);
}

KEPT static void descend(int depth)
{
	volatile char padding[96] = { 0 };

	if (depth > 0)
		descend(depth - 1);
	else
		spin();
	sink += padding[0];
}

/* Past both the frames that perf prints and the bytes of stack that it copies. */
KEPT static void deep(void)
{
	descend(20);
	descend(200);
}

KEPT static void kernel(void)
{
	static char block[1 << 16];
	int fd = open("/dev/urandom", O_RDONLY);

	for (int i = 0; i < 200; i++)
		sink += (uint64_t)read(fd, block, sizeof(block));
	close(fd);
}

KEPT static void vdso(void)
{
	struct timespec now;

	for (int i = 0; i < 1000 * 1000; i++) {
		clock_gettime(CLOCK_MONOTONIC, &now);
		sink += (uint64_t)time(NULL);
	}
}

KEPT static void nap(void)
{
	for (int i = 0; i < 5; i++) {
		usleep(10 * 1000);
		churn(1000 * 1000);
	}
}

static void on_signal(int number)
{
	spin();
	sink += (uint64_t)number;
}

KEPT static void signalled(void)
{
	signal(SIGUSR1, on_signal);
	raise(SIGUSR1);
}

static void *worker(void *name)
{
	spin();
	prctl(PR_SET_NAME, name);
	spin();
	return NULL;
}

KEPT static void threads(void)
{
	char *names[] = { "pool 1", "a;b (2)", "java-like" };
	pthread_t ids[3];

	for (int i = 0; i < 3; i++)
		pthread_create(&ids[i], NULL, worker, names[i]);
	for (int i = 0; i < 3; i++)
		pthread_join(ids[i], NULL);
}

/* Names that could pass for some of the columns that perf prints after them. */
KEPT static void aliases(void)
{
	const char *names[] = { "worker 7", "job 12345", "a 1.5:", "tmux: server",
				"io [002]", "pool U",	 "31337" };

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
		prctl(PR_SET_NAME, names[i]);
		churn(4 * 1000 * 1000);
		usleep(100);
	}
}

KEPT static void children(void)
{
	if (fork() == 0) {
		spin();
		execl("/proc/self/exe", "busy", "sort", NULL);
		err(1, "exec");
	}
	wait(NULL);
	spin();
}

/* The second library lands on the addresses that the first one left. */
KEPT static void plugins(void)
{
	const char *paths[] = { "./first.so", "./second.so" };

	for (int i = 0; i < 2; i++) {
		void *library = dlopen(paths[i], RTLD_NOW);
		void (*run)(void);

		if (!library)
			errx(1, "%s", dlerror());
		*(void **)&run = dlsym(library, "plugin_run");
		run();
		dlclose(library);
	}
}

/* Names its code in a perf map, where a later entry overlaps an earlier one, as a JVM's do. */
KEPT static void jit(void)
{
	/* push %rbp; mov %rsp,%rbp; 1: dec %rdi; jnz 1b; pop %rbp; ret */
	static const unsigned char loop[] = { 0x55, 0x48, 0x89, 0xe5, 0x48, 0xff,
					      0xcf, 0x75, 0xfb, 0x5d, 0xc3 };
	const char *names[] = { "Lshop/Cart;.total(I)V", "JS:*render app.js:1:2", "outer->inner",
				NULL };
	char *code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[32];

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	FILE *map = fopen(path, "w");

	if (!map || code == MAP_FAILED)
		err(1, "jit");
	for (size_t i = 0; i < 4; i++) {
		void (*run)(long);

		*(void **)&run = memcpy(code + 64 * i, loop, sizeof(loop));
		if (names[i])
			fprintf(map, "%tx 40 %s\n", (intptr_t)run, names[i]);
		run(60L * 1000 * 1000);
	}
	fprintf(map, "%tx 60 recompiled\n", (intptr_t)code + 32);
	fclose(map);
	/* For the test, which removes the map. */
	if (symlink(path, "jit.map") != 0)
		err(1, "jit.map");
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} kinds[] = {
		{ "spin", spin },	{ "sort", sort },	  { "deep", deep },
		{ "kernel", kernel },	{ "vdso", vdso },	  { "nap", nap },
		{ "jit", jit },		{ "signal", signalled },  { "threads", threads },
		{ "plugins", plugins }, { "children", children }, { "aliases", aliases },
	};

	for (int i = 1; i < argc; i++)
		for (size_t k = 0; k < sizeof(kinds) / sizeof(*kinds); k++)
			if (strcmp(argv[i], kinds[k].name) == 0)
				kinds[k].run();
	return 0;
}
