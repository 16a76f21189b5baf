/* memo.h - remembers a number for a piece of text, such as the frame id of a raw line.
 *
 * Profiles repeat themselves, so this is where a reader's speed comes from: it works a line out
 * once and looks it up after that. Only the fingerprint is kept, which makes a lookup one cache
 * line. The size is bounded, since some input never repeats: a full memo forgets everything.
 * A zeroed memo is empty. It belongs to one thread. */
#ifndef COMMON_TABLES_MEMO_H
#define COMMON_TABLES_MEMO_H

#include "common/tables/hash.h"

struct memo_entry {
	uint64_t high; /* Made odd, so that 0 marks a free entry. */
	uint32_t low;
	uint32_t value;
};

struct memo {
	struct memo_entry *entries;
	size_t size, count; /* The size is 0 or a power of two. */
};

static inline size_t memo_home(uint64_t high)
{
	return (size_t)(high >> 32);
}

static inline __attribute__((always_inline)) void memo_prefetch(const struct memo *memo,
								struct fingerprint key)
{
	/* A search may run on into the next cache line. */
	for (size_t step = 0; memo->size && step <= 2; step += 2)
		__builtin_prefetch(&memo->entries[(memo_home(key.high) + step) & (memo->size - 1)]);
}

static inline bool memo_get(const struct memo *memo, struct fingerprint key, uint32_t *value)
{
	for (size_t at = memo_home(key.high); memo->size; at++) {
		const struct memo_entry *entry = &memo->entries[at & (memo->size - 1)];

		if (entry->high == (key.high | 1) && entry->low == key.low) {
			*value = entry->value;
			return true;
		}
		if (!entry->high)
			break;
	}
	return false;
}

/* The key must be one that memo_get() did not find. */
void memo_put(struct memo *memo, struct fingerprint key, uint32_t value);

void memo_release(struct memo *memo);

#endif
