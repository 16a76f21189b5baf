/* causes.c - programs whose wakers, slow calls and peaks are known, chosen by the first argument.
 */
#include <arpa/inet.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define NAMED static __attribute__((noinline, used))

static void *volatile kept;
static volatile unsigned long sink;

static long microseconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Runs the statement, and prints how long it took: on a loaded machine, longer than planned. */
#define TIMED(name, statement)                                                                  \
	do {                                                                                    \
		long start = microseconds(CLOCK_MONOTONIC);                                     \
		statement;                                                                      \
		fprintf(stderr, "truth %s %ld\n", name, microseconds(CLOCK_MONOTONIC) - start); \
	} while (0)

NAMED void burn(long milliseconds)
{
	long end = microseconds(CLOCK_THREAD_CPUTIME_ID) + milliseconds * 1000;

	while (microseconds(CLOCK_THREAD_CPUTIME_ID) < end)
		for (int i = 0; i < 20000; i++)
			sink += (unsigned long)i;
}

/* Until the file has a line that fits the wildcards, and a little longer. */
static void await_line(const char *path, const char *pattern)
{
	for (int found = 0; !found; usleep(100000)) {
		FILE *file = fopen(path, "r");
		char line[1024];

		while (file && fgets(line, sizeof(line), file))
			found |= fnmatch(pattern, line, 0) == 0;
		if (file)
			fclose(file);
	}
}

NAMED void unlock_and_leave(int fd)
{
	flock(fd, LOCK_UN);
	_exit(0);
}

/* Holds the lock until someone has waited for it. */
static void holder(void)
{
	int fd = open("lock", O_CREAT | O_RDWR, 0600);
	struct stat status;
	char waiter[64];

	fstat(fd, &status);
	snprintf(waiter, sizeof(waiter), "*-> FLOCK*:%lu *", (unsigned long)status.st_ino);
	flock(fd, LOCK_EX);
	puts("locked");
	fflush(stdout);
	await_line("/proc/locks", waiter);
	unlock_and_leave(fd);
}

NAMED void take_lock(void)
{
	flock(open("lock", O_RDWR), LOCK_EX);
}

NAMED void nap(void)
{
	usleep(100000);
}

NAMED void *answer(void *address)
{
	await_line("/proc/self/status", "State:?S*");
	sendto(socket(AF_INET, SOCK_DGRAM, 0), "", 1, 0, address, sizeof(struct sockaddr_in));
	return NULL;
}

NAMED void await_answer(void)
{
	struct sockaddr_in address = { AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	int fd = socket(AF_INET, SOCK_DGRAM, 0);
	pthread_t thread;
	char byte;

	if (bind(fd, (void *)&address, sizeof(address)) != 0 ||
	    getsockname(fd, (void *)&address, &(socklen_t){ sizeof(address) }) != 0)
		exit(1);
	pthread_create(&thread, NULL, answer, &address);
	TIMED("await_answer", recv(fd, &byte, 1, 0));
	pthread_join(thread, NULL);
}

static void waiter(void)
{
	TIMED("take_lock", take_lock());
	TIMED("nap", nap());
	await_answer();
}

NAMED void lookup(void)
{
	burn(2);
	usleep(1000);
}

NAMED void rehash(void)
{
	burn(400);
}

NAMED void flush(void)
{
	usleep(400000);
}

NAMED void insert(int key)
{
	if (key != 25) {
		lookup();
		return;
	}
	TIMED("rehash", rehash());
	TIMED("flush", flush());
}

NAMED void inserts(void)
{
	for (int key = 0; key < 50; key++) {
		insert(key);
		lookup();
	}
}

static jmp_buf recovery;

NAMED void attempt(void)
{
	longjmp(recovery, 1);
}

static void give_up(void)
{
	if (!setjmp(recovery))
		attempt();
	usleep(600000);
}

NAMED void churn(void)
{
	for (int i = 0; i < 2000; i++)
		free(kept = malloc(100000));
}

NAMED void leak(void)
{
	kept = malloc(1000);
}

NAMED void *index_rows(void)
{
	return realloc(kept = calloc(10, 100000), 3000000);
}

NAMED void load_table(void)
{
	void *rows[20];

	for (int i = 0; i < 20; i++)
		rows[i] = malloc(1000000);
	free(kept = index_rows());
	for (int i = 0; i < 20; i++)
		free(kept = rows[i]);
}

/* Nearly as much as the peak, and never freed but by the exit. */
NAMED void child_hoards(void)
{
	if (fork() == 0) {
		kept = malloc(22000000);
		_exit(0);
	}
	wait(NULL);
}

static void peak(void)
{
	leak();
	churn();
	child_hoards();
	usleep(300000);
	load_table();
	usleep(300000);
	child_hoards();
	churn();
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} workloads[] = {
		{ "holder", holder },	{ "waiter", waiter }, { "inserts", inserts },
		{ "give-up", give_up }, { "peak", peak },
	};

	for (size_t i = 0; argc == 2 && i < sizeof(workloads) / sizeof(*workloads); i++) {
		if (strcmp(argv[1], workloads[i].name) == 0) {
			workloads[i].run();
			return 0;
		}
	}
	fputs("usage: causes NAME\n", stderr);
	return 2;
}
