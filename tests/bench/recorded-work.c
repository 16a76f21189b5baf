/* A fixed amount of work for record.mjs to record: `busy`, or `switches`.
 * It prints its elapsed and CPU seconds, and its context switches. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { DEPTH = 20, BUSY_ROUNDS = 4000, TURNS = 40000, STEPS_IN_A_TURN = 11500 };

static volatile unsigned long sink;
static int pipes[2][2];

/* NOLINTNEXTLINE(misc-no-recursion): it is there to make a stack. */
__attribute__((noinline)) static void compute(int depth, unsigned long steps)
{
	unsigned long value = sink;

	if (depth > 0)
		compute(depth - 1, steps);
	for (unsigned long i = 0; depth == 0 && i < steps; i++)
		value = value * 6364136223846793005UL + 1;
	sink += value;
}

static void *take_turns(void *first)
{
	int side = first != NULL;
	char token = 0;

	for (int turn = 0; turn < TURNS; turn++) {
		if ((turn > 0 || !side) && read(pipes[side][0], &token, 1) != 1)
			break;
		compute(DEPTH, STEPS_IN_A_TURN);
		if (write(pipes[!side][1], &token, 1) != 1)
			break;
	}
	return NULL;
}

static double seconds_on(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
	double start = seconds_on(CLOCK_MONOTONIC);
	struct rusage usage;
	pthread_t other;

	if (argc == 2 && strcmp(argv[1], "busy") == 0) {
		for (int round = 0; round < BUSY_ROUNDS; round++)
			compute(DEPTH, 2000000);
	} else {
		if (pipe(pipes[0]) || pipe(pipes[1]) ||
		    pthread_create(&other, NULL, take_turns, NULL))
			return 1;
		take_turns(&other);
		pthread_join(other, NULL);
	}
	getrusage(RUSAGE_SELF, &usage);
	fprintf(stderr, "work %f %f %ld\n", seconds_on(CLOCK_MONOTONIC) - start,
		seconds_on(CLOCK_PROCESS_CPUTIME_ID), usage.ru_nvcsw + usage.ru_nivcsw);
	return 0;
}
