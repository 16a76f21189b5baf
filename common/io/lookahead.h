/* lookahead.h - walks lines (lines.h) that will each be looked up in a memo.
 *
 * A memo outgrows the CPU's nearest caches, and a lookup that waits for memory costs more than the
 * hash. So a batch of lines is hashed first, while their entries are fetched. */
#ifndef COMMON_IO_LOOKAHEAD_H
#define COMMON_IO_LOOKAHEAD_H

#include "common/io/lines.h"
#include "common/tables/memo.h"

#define LOOKAHEAD_LINES 32

struct keyed_line {
	struct span text;
	struct fingerprint key;
};

/* Set the first two members and zero the rest. lines->number stays that of the line returned. */
struct lookahead {
	struct lines *lines;
	const struct memo *memo;
	size_t next, count;
	struct keyed_line batch[LOOKAHEAD_LINES];
};

bool lookahead_refill(struct lookahead *ahead); /* For lookahead_next() alone. */

/* The next line, valid until the next call, or NULL. */
static inline const struct keyed_line *lookahead_next(struct lookahead *ahead)
{
	if (ahead->next == ahead->count && !lookahead_refill(ahead))
		return NULL;
	ahead->lines->number++;
	return &ahead->batch[ahead->next++];
}

#endif
