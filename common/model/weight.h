/* weight.h - exact weights, so that a sum does not depend on its order.
 * A weight is fixed point: 128 bits hold 2^64 - 1 with 18 decimals. Only layout uses doubles. */
#ifndef COMMON_MODEL_WEIGHT_H
#define COMMON_MODEL_WEIGHT_H

#include "common/base/span.h"

__extension__ typedef unsigned __int128 weight_t;

#define WEIGHT_DECIMALS 18
#define WEIGHT_ONE ((weight_t)1000000000000000000ULL)
#define WEIGHT_MAX (UINT64_MAX * WEIGHT_ONE)
#define WEIGHT_TEXT_SIZE 40 /* Room for any weight and a NUL. */

static inline weight_t weight_of(uint64_t count)
{
	return count * WEIGHT_ONE;
}

/* A sum past WEIGHT_MAX sticks just above it, so one check at the end finds any overflow. */
static inline weight_t weight_add(weight_t a, weight_t b)
{
	return a + b > WEIGHT_MAX ? WEIGHT_MAX + 1 : a + b;
}

/* Likewise for a product. */
static inline weight_t weight_times(weight_t weight, uint64_t factor)
{
	weight_t product;

	return __builtin_mul_overflow(weight, factor, &product) || product > WEIGHT_MAX ?
		       WEIGHT_MAX + 1 :
		       product;
}

/* Reads `12`, `1.5` or `2e-3`: no sign, no blanks. Decimals past the 18th are dropped, and
 * too large a number gives WEIGHT_MAX + 1. */
bool weight_parse(struct span text, weight_t *weight);

/* Plain decimals with no trailing zeros. The result lies within `text`, and a NUL follows it. */
struct span weight_format(weight_t weight, char text[WEIGHT_TEXT_SIZE]);

double weight_to_double(weight_t weight);

/* The greatest one. That of a weight and 0 is the weight. */
static inline weight_t weight_common_divisor(weight_t a, weight_t b)
{
	while (b && b != a) {
		weight_t rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

#endif
