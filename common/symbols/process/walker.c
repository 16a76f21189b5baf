#include "common/symbols/process/walker.h"

#include "common/symbols/process/object.h"

#define MAPPING_BITS 9
#define SITE_BITS 15

/* Nearly every address is answered from these, with no search and no lock. */
struct walker_cache {
	struct recent_mapping {
		uint64_t version;
		struct mapping mapping;
	} mappings[1 << MAPPING_BITS];
	struct recent_site {
		struct site_key key; /* A copy, so that nothing waits for the site's own memory. */
		struct code_site *site;
	} sites[1 << SITE_BITS];
};

struct walker walker_open(const struct objects *objects)
{
	return (struct walker){ .objects = objects,
				.cache = alloc_zeroed(1, sizeof(struct walker_cache)) };
}

void walker_close(struct walker *walker)
{
	free(walker->cache);
	free(walker->sites);
}

static size_t slot_of(uint64_t number, uint64_t context, unsigned bits)
{
	return (size_t)((number + (context << 40)) * 0x9e3779b97f4a7c15 >> (64 - bits));
}

static const struct mapping *find_mapping(const struct walker *walker, const struct space *space,
					  uint64_t address)
{
	struct recent_mapping *recent =
		&walker->cache->mappings[slot_of(address >> 20, space->version, MAPPING_BITS)];

	if (recent->version != space->version ||
	    address - recent->mapping.start >= recent->mapping.end - recent->mapping.start) {
		*recent = (struct recent_mapping){ space->version,
						   maps_around(space->maps, address) };
		if (!recent->mapping.object)
			recent->mapping.object = walker->objects->nowhere;
	}
	return &recent->mapping;
}

/* The key comes in its parts, which stay in registers. */
static inline struct code_site *find_site(const struct walker *walker, struct object *object,
					  enum address_source source, uint64_t offset,
					  uint64_t shown)
{
	bool unwound = source == FROM_UNWINDING, returned_to = source == FROM_CHAIN;
	struct recent_site *recent = &walker->cache->sites[slot_of(
		offset, 4ULL * object->number + 2ULL * unwound + returned_to, SITE_BITS)];
	struct site_key *key = &recent->key;

	if (key->offset != offset || key->shown != shown || key->object != object->number ||
	    key->unwound != unwound || key->returned_to != returned_to || !recent->site) {
		*key = (struct site_key){ object->number, unwound, returned_to, offset, shown };
		recent->site = object_site(object, *key, !walker->hurried);
	}
	return recent->site;
}

static struct code_site *find_symbol_site(const struct walker *walker, struct object *object,
					  struct symbol_sites *sites, uint64_t offset)
{
	struct symtab_group group = symtab_group_of(sites->symbols, offset);
	bool has_group = group.number < sites->groups;
	struct code_site *site = has_group ? sites->by_group[group.number] : NULL;

	if (site)
		return site;
	site = find_site(walker, object, FROM_IP, group.address, group.address);
	if (site && has_group)
		sites->by_group[group.number] = site;
	return site;
}

struct code_site *walker_search(const struct walker *walker, const struct space *space,
				uint64_t address, enum address_source source)
{
	const struct mapping *mapping = find_mapping(walker, space, address);
	struct object *object = mapping->object;
	struct symbol_sites *sites = object->symbol_sites;
	uint64_t offset = address - mapping->bias;

	if (sites && source != FROM_UNWINDING && !walker->parts_addresses)
		return find_symbol_site(walker, object, sites, offset);
	/* A broken chain of frame pointers yields endless junk, all of it one frame. */
	if (object->kind == OBJECT_NOTHING && !walker->objects->host.keeps_junk)
		return find_site(walker, object, source == FROM_UNWINDING ? source : FROM_IP, 0, 0);
	return find_site(walker, object, source, offset,
			 walker->shows_address[source] ? address : offset);
}

/* Call frame information marks the root with an empty rule. Code without it clears the frame
 * pointer there. */
static enum unwinding_end ending_at(const struct code_site *site, const struct unwinding *state)
{
	if (state->ran_past_copy)
		return UNWOUND_PAST_COPY;
	if (site->rule.len)
		return state->known >> REGISTER_BP & 1 && !state->registers[REGISTER_BP] ?
			       UNWOUND_TO_ROOT :
			       UNWOUND_ASTRAY;
	return site->name || site->function || object_bytes(site->object).len ? UNWOUND_TO_ROOT :
										UNWOUND_ASTRAY;
}

bool walker_unwind(struct walker *walker, const struct space *space, struct unwinding *state,
		   size_t depth)
{
	/* A frame takes a word of stack at least, so more than that many can only be a loop. */
	size_t most = 2 + state->stack.len / sizeof(uint64_t);

	walker->ending = UNWOUND_TO_ROOT;
	for (depth = depth < most ? depth : most; depth > 0; depth--) {
		/* A return address lies after its call, perhaps in the next function. */
		uint64_t address = state->registers[REGISTER_IP] - !state->interrupted;

		if (!address)
			break;

		const struct code_site *site = walker_add(walker, space, address, FROM_UNWINDING);

		if (!site)
			return false;
		if (!unwinding_step(state, site->rule)) {
			walker->ending = ending_at(site, state);
			break;
		}
	}
	return true;
}
