#include "formats/json/calls.h"

#include "common/tables/hash.h"

uint32_t calls_add(struct calls *calls, uint32_t parent, uint32_t frame)
{
	if (calls->count == INT32_MAX)
		die("there are more distinct stacks than the limit of 2^31 allows");
	LIST_ADD(*calls, (struct call){ parent, frame });
	return (uint32_t)calls->count - 1;
}

uint32_t calls_child(struct calls *calls, uint32_t parent, uint32_t frame)
{
	struct call wanted = { parent, frame };
	struct table_probe probe = table_probe(&calls->index, hash_bytes(&wanted, sizeof(wanted)));

	for (uint32_t call; table_next(&probe, &call);)
		if (calls->items[call].parent == parent && calls->items[call].frame == frame)
			return call;
	table_insert(&calls->index, &probe, calls->count);
	return calls_add(calls, parent, frame);
}

/* Each climb marks its way, and ends where an earlier one has been. */
bool calls_have_cycle(const struct calls *calls)
{
	uint32_t *climbs = alloc_zeroed(calls->count, sizeof(*climbs));
	bool found = false;

	for (uint32_t start = 0; start < calls->count && !found; start++) {
		uint32_t call = start;

		for (; call != NO_CALL && !climbs[call]; call = calls->items[call].parent)
			climbs[call] = start + 1;
		found = call != NO_CALL && climbs[call] == start + 1;
	}
	free(climbs);
	return found;
}

void calls_release(struct calls *calls)
{
	free(calls->items);
	table_release(&calls->index);
	*calls = (struct calls){ 0 };
}
