/* stacks.h - turns the stack traces of one chunk into frames. */
#ifndef FORMATS_JFR_STACKS_H
#define FORMATS_JFR_STACKS_H

#include "common/model/path.h"
#include "common/model/profile.h"
#include "common/tables/memo.h"
#include "formats/jfr/record.h"

struct jfr_stacks {
	const struct jfr_type *type; /* That of stack traces; may be NULL. */
	bool lacks_methods; /* Some frame's method was in no pool. */

	/* Private. */
	struct jfr_chunk *chunk;
	struct profile *profile;
	const struct jfr_type *methods;
	struct memo locations; /* By a method's key, and a line in it if lines are kept. */
	struct jfr_recent_trace {
		uint64_t key; /* 0 for none. */
		uint32_t index;
	} * recent; /* By the low bits of the key, which recorders count up. */
	struct path latest; /* The frames of the latest trace, the root first. */
	const char *latest_end; /* Of its bytes, which have the root last. */
	LIST_OF(size_t) tails; /* By frame: the number of bytes from its start to that end. */
	struct buffer owner, name, other;
};

void jfr_stacks_open(struct jfr_stacks *stacks, struct jfr_chunk *chunk, struct profile *profile);
void jfr_stacks_close(struct jfr_stacks *stacks);

/* The index of an event's stack trace, if it has one. */
bool jfr_stacks_find(struct jfr_stacks *stacks, const struct jfr_record *event, uint32_t *index);

/* Pushes the frames of the trace with this index, the root first.
 * Returns false if the JVM cut the stack, which is then rooted in [truncated]. */
bool jfr_stacks_push(struct jfr_stacks *stacks, uint32_t index, struct path *path);

#endif
