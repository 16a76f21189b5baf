/* nesting.h - takes the punctuation of records and tuples out of a key, so that their values fold
 * as a plain key's parts do:
 *
 *	{ .name = shop, .st =		shop,
 *	shop, (812,			shop, 812,
 *
 * A tuple with no stack in it stays as printed, since a comm may be in parentheses too. */
#ifndef FORMATS_BPFTRACE_NESTING_H
#define FORMATS_BPFTRACE_NESTING_H

#include "common/base/buffer.h"

/* What the key's earlier lines have left open. Zero the counts for each key. */
struct nesting {
	size_t records, tuples;
	struct buffer flat;
};

/* Takes one line's plain text, with `separator` between its parts. The result is valid until the
 * next call. `stack_follows` is false for a key's last line. */
struct span nesting_flatten(struct nesting *nesting, struct span text, const char *separator,
			    bool stack_follows);

#endif
