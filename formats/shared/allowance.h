/* allowance.h - bounds the work for a file whose parts refer to each other. A few bytes can refer
 * to a long name or a deep stack again and again, so each use is paid for: one for a frame of a
 * stack, and one for a byte of a name. */
#ifndef FORMATS_SHARED_ALLOWANCE_H
#define FORMATS_SHARED_ALLOWANCE_H

#include "common/base/span.h"

#define ALLOWANCE_MESSAGE "its names and stacks come to more than 256 times its size, the limit"

struct allowance {
	uint64_t size; /* Of the file. A reader that streams raises it as it goes. */
	uint64_t spent;
};

static inline struct allowance allowance_for(size_t size)
{
	return (struct allowance){ size, 0 };
}

static inline bool allowance_spend(struct allowance *allowance, uint64_t cost)
{
	allowance->spent += lesser(cost, UINT64_MAX - allowance->spent);
	return allowance->spent < 256 * allowance->size + (64 << 20);
}

#endif
