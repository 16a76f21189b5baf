/* generic-line.h - tells what a line is, from its text alone. Cutting and parsing go by it. */
#ifndef FORMATS_BLOCKS_GENERIC_LINE_H
#define FORMATS_BLOCKS_GENERIC_LINE_H

#include "common/base/span.h"

enum line_kind {
	LINE_BLANK,
	LINE_STRAY, /* May stand anywhere, even within a stack. */
	LINE_BANNER, /* A tracer starts here, so what came before is no part of the next stack. */
	LINE_FRAME,
	LINE_WAKER, /* bcc's `waker:  app 4021` */
	LINE_TARGET, /* bcc's `target:  db 4022` */
	LINE_COUNT, /* Alone, or after the DTrace keys that are in `text`. */
	LINE_HISTOGRAM, /* The heading of DTrace's quantize(). */
	LINE_BUCKET,
	LINE_FOLDED,
	LINE_FOLDED_OR_FRAME, /* `worker 7`: only the rest of the file can tell. */
};

struct line {
	enum line_kind kind;
	struct span text; /* Without the indent, and without any tag or count. */
	struct span count; /* Empty, or what block_is_count() accepts. */
};

struct line line_parse(struct span raw);

/* Whether a LINE_COUNT is a key instead, as DTrace prints the pid of `@[pid, ustack()]`: with its
 * stack right after it, where a value has a blank line. `opens` says that no frame stands before
 * it. No cut may fall between the two lines. */
bool line_is_key(struct span raw, struct span next, bool opens);

/* Whether a line is as wide as DTrace prints a value, and a 64-bit key too. */
bool line_is_dtrace_value(struct span line);

/* Whether the one such line in a text that opens a stack is rather the count of an empty stack.
 * A key would open every stack, and the counts ascend. */
bool line_opener_is_count(struct span text);

#endif
