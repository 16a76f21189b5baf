#include "common/symbols/process/walker.h"

#include "common/symbols/process/object.h"

struct walker walker_open(const struct objects *objects)
{
	return (struct walker){
		.objects = objects,
		.recent = alloc_zeroed((size_t)1 << WALKER_RECENT_BITS, sizeof(struct recent_site)),
	};
}

void walker_close(struct walker *walker)
{
	free(walker->recent);
	free(walker->sites);
}

struct site *walker_search(const struct walker *walker, const struct space *space, uint64_t address,
			   enum address_source source)
{
	const struct mapping *mapping = maps_find(space->maps, address);
	uint64_t offset = mapping ? address - mapping->bias : address;
	struct site_key key = { offset, walker->shows_address[source] ? address : offset,
				source == FROM_UNWINDING, source == FROM_CHAIN };

	return object_site(mapping ? mapping->object : walker->objects->nowhere, key,
			   !walker->hurried);
}

bool walker_unwind(struct walker *walker, const struct space *space, struct unwinding *state,
		   size_t depth)
{
	/* A frame takes a word of stack at least, so more than that many can only be a loop. */
	size_t most = 2 + state->stack.len / sizeof(uint64_t);

	for (depth = depth < most ? depth : most; depth > 0; depth--) {
		/* A return address lies after its call, perhaps in the next function. */
		uint64_t address = state->registers[REGISTER_IP] - !state->interrupted;

		if (!address)
			break;

		const struct site *site = walker_add(walker, space, address, FROM_UNWINDING);

		if (!site)
			return false;
		if (!unwinding_step(state, site->rule))
			break;
	}
	return true;
}
