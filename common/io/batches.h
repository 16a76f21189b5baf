/* batches.h - writes a long list in order, while several threads turn its items into text. */
#ifndef COMMON_IO_BATCHES_H
#define COMMON_IO_BATCHES_H

#include "common/io/output.h"

#define BATCH_FULL ((size_t)192 << 10)

/* Adds the text of the items from `first` on, until `end` or until it holds BATCH_FULL bytes.
 * Returns the first item that it has not added. Threads call it at the same time. */
typedef size_t batch_filler(const void *context, struct buffer *text, size_t first, size_t end);

/* `threads` is a limit as workers_count() takes it. */
void batches_write(struct output *out, size_t items, batch_filler *fill, const void *context,
		   unsigned threads);

#endif
