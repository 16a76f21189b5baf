/* heap.h - pairs allocations with frees, and weighs stacks by the bytes of their blocks: those that
 * are left at the end or, for the peak, those that were live when their sum was largest. Samples
 * must arrive in order of time. Their fields tell what they are:
 *
 *   size, sp     an allocator's entry; also `count` for calloc, `block` for realloc, and
 *                `alignment` where the address is not the function's result
 *   address, sp  its return; also `status` where the result is an error number
 *   freed        the entry of free */
#ifndef FORMATS_PERF_MODES_HEAP_H
#define FORMATS_PERF_MODES_HEAP_H

#include "formats/perf/modes/ledger.h"
#include "formats/perf/sample.h"

struct heap *heap_open(const struct ledger *ledger);
void heap_close(struct heap *heap); /* Adds the stacks. */

/* The first time that it is told, in microseconds, is the start of the recording. */
void heap_advance(struct heap *heap, uint64_t time);

/* `path` has its root first. */
void heap_add(struct heap *heap, const struct perf_sample *sample, struct path *path,
	      uint32_t labels);

/* It has exited or run another program. What it did not free has leaked, and is no longer live. */
void heap_end_process(struct heap *heap, int64_t pid);

#endif
