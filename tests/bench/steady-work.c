/* A program for tests/bench/verdicts.mjs to record: about 0.3 s of sorting, hashing, formatting and
 * copying. checksum() takes about 8% of it, and half as long again when built with -DSLOWER. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))
#define ROUNDS 320
#define KEYS 4096
#define SLOTS (1 << 14)
#ifdef SLOWER
#define CHECKSUM_PASSES 15
#else
#define CHECKSUM_PASSES 10
#endif

static uint32_t keys[KEYS], slots[SLOTS], state = 1;
static char text[KEYS * 12];

APART static void generate(void)
{
	for (size_t i = 0; i < KEYS; i++)
		keys[i] = (state = state * 1664525 + 1013904223) | 1;
}

static int compare(const void *left, const void *right)
{
	const uint32_t *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

APART static void sort(void)
{
	qsort(keys, KEYS, sizeof(*keys), compare);
}

APART static void insert(uint32_t key)
{
	size_t at = key * 2654435761U % SLOTS;

	while (slots[at] && slots[at] != key)
		at = (at + 1) % SLOTS;
	slots[at] = key;
}

APART static void build_index(void)
{
	memset(slots, 0, sizeof(slots));
	for (size_t i = 0; i < KEYS; i++)
		insert(keys[i]);
}

APART static void format(void)
{
	for (size_t i = 0, end = 0; i < KEYS; i++)
		end += (size_t)snprintf(text + end, sizeof(text) - end, "%u ", keys[i]);
}

APART static uint64_t parse(void)
{
	uint64_t sum = 0;
	char *rest = text;

	for (size_t i = 0; i < KEYS; i++)
		sum += strtoul(rest, &rest, 10);
	return sum;
}

APART static uint64_t checksum(uint64_t sum)
{
	for (int pass = 0; pass < CHECKSUM_PASSES; pass++)
		for (size_t i = 0; i < KEYS; i++)
			sum = (sum ^ sum >> 29 ^ keys[i]) * 0x100000001b3;
	return sum;
}

int main(void)
{
	uint64_t sum = 0;

	for (int round = 0; round < ROUNDS; round++) {
		generate();
		build_index();
		sort();
		format();
		sum = checksum(sum + parse());
	}
	return sum == 0;
}
