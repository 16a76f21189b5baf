/* locations.h - the table that stacks refer to. Reach it through profile.h, which locks.
 *
 * A location is a function at some place. A function with no place is a location too, and the only
 * kind that folding and graphs need. A call that was inlined refers to the location of its caller,
 * so one id can stand for all the frames at an address, or on one line of the input. */
#ifndef COMMON_MODEL_LOCATIONS_H
#define COMMON_MODEL_LOCATIONS_H

#include "common/model/frame.h"
#include "common/tables/intern.h"

#define NO_LOCATION UINT32_MAX

struct location {
	struct span title; /* As it is shown: see frame.h. */
	const struct frame *frame; /* NULL for a function with no place. */
	uint32_t function; /* The location of the same function with no place. */
	uint32_t inlined_into; /* Or NO_LOCATION. */
	uint32_t depth; /* How many frames it stands for: 1, and those that it is inlined into. */
};

/* A zeroed table is empty. */
struct locations {
	struct location *items;
	size_t count, capacity;
	/* By location: its title as folded text has it, with each ';' replaced. Functions are told
	 * apart by it, and users' patterns, the order of boxes and palette.map go by it. The column
	 * stands apart so that sorting finds it in the cache. */
	struct span *spellings;
	bool has_inlined;

	/* Private. */
	struct table by_spelling, by_frame;
	struct intern texts, mappings;
	struct arena memory;
	size_t spellings_capacity;
};

/* A frame with all worked out that needs no table, and so no lock. */
struct location_key {
	const struct frame *frame;
	struct span title, spelling;
	uint64_t hash; /* Of the spelling. */
	struct buffer texts[2]; /* Of the two, where they differ from the name. */
};

void location_key_make(struct location_key *key, const struct frame *frame);
void location_key_release(struct location_key *key);

/* Each copies what it is given, unless the table has it already. */
uint32_t locations_add(struct locations *table, uint32_t inlined_into,
		       const struct location_key *key);
const struct segment *locations_add_mapping(struct locations *table, struct segment mapping);

/* The frame that this id was given for. Its spans are never NULL. */
struct frame locations_frame(const struct locations *table, uint32_t id);

/* By spelling, then by place. It is 0 only for one id, and does not depend on the ids. */
int locations_compare(const struct locations *table, uint32_t a, uint32_t b);

void locations_release(struct locations *table);

#endif
