#include "common/tables/memo.h"

#include "common/base/alloc.h"

#define FIRST_SIZE ((size_t)1 << 8)
#define LARGEST_SIZE ((size_t)1 << 17) /* 2 MiB */

static void place(struct memo *memo, struct memo_entry entry)
{
	size_t mask = memo->size - 1, at = memo_home(entry.high) & mask;

	while (memo->entries[at].high)
		at = (at + 1) & mask;
	memo->entries[at] = entry;
	memo->count++;
}

static void grow(struct memo *memo)
{
	struct memo larger = { .size = memo->size ? memo->size * 2 : FIRST_SIZE };
	size_t bytes = larger.size * sizeof(*larger.entries);

	larger.entries = memset(alloc_aligned(bytes), 0, bytes);
	for (size_t i = 0; i < memo->size; i++)
		if (memo->entries[i].high)
			place(&larger, memo->entries[i]);
	free(memo->entries);
	*memo = larger;
}

void memo_put(struct memo *memo, struct fingerprint key, uint32_t value)
{
	/* Sparse while that is cheap, since each extra probe is a mispredicted branch. */
	if (memo->size < LARGEST_SIZE && memo->count * 4 >= memo->size) {
		grow(memo);
	} else if (memo->count * 8 >= memo->size * 5) {
		memset(memo->entries, 0, memo->size * sizeof(*memo->entries));
		memo->count = 0;
	}
	place(memo, (struct memo_entry){ key.high | 1, key.low, value });
}

void memo_release(struct memo *memo)
{
	free(memo->entries);
	*memo = (struct memo){ 0 };
}
