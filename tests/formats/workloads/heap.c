/* Allocates and spins in known places. With an argument, it only spins. */
#include <stdlib.h>

#define APART __attribute__((noinline))

static void *volatile kept;
static volatile unsigned long sum;

static inline __attribute__((always_inline)) void inlined(size_t size)
{
	kept = malloc(size);
}

APART static void small(void)
{
	for (int i = 0; i < 100000; i++)
		inlined(100);
}

APART static void large(void)
{
	for (int i = 0; i < 20; i++)
		kept = calloc(1, 1 << 20);
}

APART static void freed(void)
{
	for (int i = 0; i < 1000; i++) {
		kept = malloc(10000);
		free(kept);
	}
}

APART static void spin(void)
{
	for (unsigned long i = 0; i < 200000000; i++)
		sum += i;
}

int main(int argc, char **argv)
{
	if (argc > 1) {
		spin();
		return 0;
	}
	small();
	large();
	freed();
	return 0;
}
