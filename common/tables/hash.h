/* hash.h - xxHash under a secret drawn afresh for each run, so no input can be made to collide.
 * Hashes differ from run to run: never let one decide an order or reach the output. */
#ifndef COMMON_TABLES_HASH_H
#define COMMON_TABLES_HASH_H

#include "common/base/span.h"

uint64_t hash_bytes(const void *bytes, size_t len);

/* Wide enough to stand for the text itself: two texts share one with a chance of 2^-96. */
struct fingerprint {
	uint64_t high;
	uint32_t low;
};

struct fingerprint fingerprint_of(struct span text);

/* The fingerprint of the same text in another context. */
static inline struct fingerprint fingerprint_with(struct fingerprint print, uint64_t context)
{
	print.high ^= context * 0x9e3779b97f4a7c15; /* Odd, so contexts stay distinct. */
	return print;
}

/* The fingerprint of two texts, in order. */
static inline struct fingerprint fingerprint_join(struct fingerprint a, struct fingerprint b)
{
	a.low += b.low * 3;
	return fingerprint_with(a, b.high);
}

#endif
