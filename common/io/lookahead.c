#include "common/io/lookahead.h"

bool lookahead_refill(struct lookahead *ahead)
{
	size_t count = 0;

	for (struct span text; count < LOOKAHEAD_LINES && lines_next(ahead->lines, &text);
	     count++) {
		struct fingerprint key = fingerprint_of(text);

		memo_prefetch(ahead->memo, key);
		ahead->batch[count] = (struct keyed_line){ text, key };
	}
	ahead->lines->number -= count;
	ahead->next = 0;
	ahead->count = count;
	return count > 0;
}
