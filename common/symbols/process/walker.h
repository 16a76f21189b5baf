/* walker.h - finds the sites of a stack's frames. A walker belongs to one thread. */
#ifndef COMMON_SYMBOLS_PROCESS_WALKER_H
#define COMMON_SYMBOLS_PROCESS_WALKER_H

#include "common/symbols/process/space.h"
#include "common/symbols/process/unwinding.h"

/* Where an address was found. One site is seldom right for two of these. */
enum address_source {
	FROM_CHAIN, /* A return address. */
	FROM_CHAIN_START,
	FROM_IP,
	FROM_UNWINDING,
	ADDRESS_SOURCES
};

enum unwinding_end { UNWOUND_TO_ROOT, UNWOUND_PAST_COPY, UNWOUND_ASTRAY };

struct walker {
	struct code_site **sites; /* Of the stacks walked so far, each with its leaf first. */
	size_t count, capacity;
	bool shows_address[ADDRESS_SOURCES]; /* Rather than the offset: see struct site_key. */
	bool hurried; /* Fail rather than wait for a file that another thread is loading. */
	bool parts_addresses; /* As a host may, but only for now. */
	bool goes_deep; /* Past the 127 frames at which perf stops. */
	enum unwinding_end ending; /* Of the last unwinding. */

	/* Private. */
	const struct objects *objects;
	struct walker_cache *cache;
};

struct walker walker_open(const struct objects *objects);
void walker_close(struct walker *walker);

/* Returns a site without adding it. Only a hurried walker gets NULL, here and below. */
struct code_site *walker_search(const struct walker *walker, const struct space *space,
				uint64_t address, enum address_source source);

static inline struct code_site *walker_add(struct walker *walker, const struct space *space,
					   uint64_t address, enum address_source source)
{
	struct code_site *site = walker_search(walker, space, address, source);

	__builtin_prefetch(site);
	ARRAY_RESERVE(walker->sites, walker->capacity, walker->count + 1);
	return walker->sites[walker->count++] = site;
}

/* Adds the state's own frame and its callers, `depth` at most. Leaves the state where that ends. */
bool walker_unwind(struct walker *walker, const struct space *space, struct unwinding *state,
		   size_t depth);

#endif
