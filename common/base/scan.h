/* scan.h - the byte searches that touch all of the input, in SIMD.
 * No kernel reads outside the spans that it is given. */
#ifndef COMMON_BASE_SCAN_H
#define COMMON_BASE_SCAN_H

#include "common/base/span.h"

/* Kernels store in groups, so they may write this many entries past the last real one. */
#define SCAN_SLACK 2

struct scan_kernel {
	const char *name;
	/* Stores where each `byte` is in a text under 4 GiB, and returns how many there are.
	 * `offsets` has room for text.len + SCAN_SLACK entries. */
	size_t (*offsets)(struct span text, char byte, uint32_t *offsets);
	/* The length of the prefix that two texts of `len` bytes share. */
	size_t (*shared)(const char *a, const char *b, size_t len);
};

/* The kernels that this CPU can run, fastest first. The last, in plain C, defines the answer. */
const struct scan_kernel *scan_kernels(size_t *count);

size_t scan_offsets(struct span text, char byte, uint32_t *offsets);
size_t scan_shared(struct span a, struct span b);

#endif
