/* stacks.h - turns a table of stacks, and the tables behind it, into a tree of calls. */
#ifndef FORMATS_JSON_FIREFOX_STACKS_H
#define FORMATS_JSON_FIREFOX_STACKS_H

#include "formats/json/firefox/tables.h"
#include "formats/shared/binaries.h"

/* A zeroed one is empty. */
struct firefox_stacks {
	struct calls calls;
	LIST_OF(uint32_t) call_of; /* By the stack's row. */
};

/* What the thread lacks is taken from what is shared. Every failure is a fault of the tokens. */
bool firefox_stacks_build(struct firefox_stacks *stacks, struct reader *reader,
			  struct binaries *binaries, const struct firefox_thread *thread,
			  const struct firefox_thread *shared);

void firefox_stacks_release(struct firefox_stacks *stacks);

#endif
