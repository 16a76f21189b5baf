/* leaks.h - pairs allocations with frees, and weighs the stacks of the blocks that are left by
 * their bytes. Samples must arrive in order of time. Their fields tell what they are:
 *
 *   size, sp     an allocator's entry; also `count` for calloc, `block` for realloc, and
 *                `alignment` where the address is not the function's result
 *   address, sp  its return; also `status` where the result is an error number
 *   freed        the entry of free */
#ifndef FORMATS_PERF_LEAKS_H
#define FORMATS_PERF_LEAKS_H

#include "common/model/tally.h"
#include "formats/perf/advice.h"
#include "formats/perf/sample.h"

struct leaks *leaks_open(struct tally *tally, uint32_t metric, struct findings *findings);

/* Adds the blocks that are still allocated. */
void leaks_close(struct leaks *leaks);

/* `path` has its root first, and is within LIMIT_DEPTH. `logged` is the sample without a weight. */
void leaks_add(struct leaks *leaks, const struct perf_sample *sample, const struct path *path,
	       struct sample logged);

#endif
