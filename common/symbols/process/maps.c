/* A treap: a search tree by address and a heap by a secret hash of it. Whatever the input, that
 * keeps it shallow, so the recursion here is on the logarithm of the number of mappings. */
#include "common/symbols/process/maps.h"

#include "common/base/alloc.h"
#include "common/tables/hash.h"

/* NOLINTBEGIN(misc-no-recursion) */

struct maps {
	struct mapping mapping;
	struct maps *below, *above;
	uint32_t priority, holders;
};

struct halves {
	struct maps *below, *above;
};

struct maps *maps_hold(struct maps *maps)
{
	if (maps)
		maps->holders++;
	return maps;
}

void maps_drop(struct maps *maps)
{
	if (!maps || --maps->holders > 0)
		return;
	maps_drop(maps->below);
	maps_drop(maps->above);
	free(maps);
}

void maps_visit(const struct maps *maps, void (*visit)(struct object *object))
{
	for (; maps; maps = maps->above) {
		maps_visit(maps->below, visit);
		visit(maps->mapping.object);
	}
}

static struct maps *node_new(struct mapping mapping)
{
	struct maps *node = alloc_zeroed(1, sizeof(*node));

	node->mapping = mapping;
	node->priority = (uint32_t)hash_bytes(&mapping.start, sizeof(mapping.start));
	node->holders = 1;
	return node;
}

/* Trades a hold on a node for one that may be changed. */
static struct maps *unshare(struct maps *node)
{
	if (node->holders == 1)
		return node;

	struct maps *copy = node_new(node->mapping);

	copy->below = maps_hold(node->below);
	copy->above = maps_hold(node->above);
	node->holders--;
	return copy;
}

static struct maps *join(struct maps *below, struct maps *above)
{
	if (!below || !above)
		return below ? below : above;
	if (below->priority > above->priority) {
		below = unshare(below);
		below->above = join(below->above, above);
		return below;
	}
	above = unshare(above);
	above->below = join(below, above->below);
	return above;
}

/* Parts the mappings that start below the address from the others, and ends them there. */
static struct halves split(struct maps *node, uint64_t address)
{
	struct halves rest = { NULL, NULL };

	if (!node)
		return rest;
	node = unshare(node);
	if (node->mapping.start >= address) {
		rest = split(node->below, address);
		node->below = rest.above;
		return (struct halves){ rest.below, node };
	}
	if (node->mapping.end > address)
		node->mapping.end = address;
	rest = split(node->above, address);
	node->above = rest.below;
	return (struct halves){ node, rest.above };
}

/* NOLINTEND(misc-no-recursion) */

/* Returns what lies on either side of the range. */
static struct halves cut_out(struct maps *maps, uint64_t start, uint64_t end)
{
	const struct mapping *across = maps_find(maps, end);
	struct maps *tail = NULL;

	if (across && across->start < end)
		tail = node_new((struct mapping){ end, across->end, across->bias, across->object });

	struct halves at_end = split(maps, end), at_start = split(at_end.below, start);

	maps_drop(at_start.above);
	return (struct halves){ at_start.below, join(tail, at_end.above) };
}

struct maps *maps_add(struct maps *maps, struct mapping mapping)
{
	if (mapping.start >= mapping.end)
		return maps;

	struct halves around = cut_out(maps, mapping.start, mapping.end);

	return join(join(around.below, node_new(mapping)), around.above);
}

const struct mapping *maps_find(const struct maps *maps, uint64_t address)
{
	while (maps && (address < maps->mapping.start || address >= maps->mapping.end))
		maps = address < maps->mapping.start ? maps->below : maps->above;
	return maps ? &maps->mapping : NULL;
}

struct mapping maps_around(const struct maps *maps, uint64_t address)
{
	struct mapping gap = { .end = UINT64_MAX };

	while (maps) {
		if (address < maps->mapping.start) {
			gap.end = maps->mapping.start;
			maps = maps->below;
		} else if (address >= maps->mapping.end) {
			gap.start = maps->mapping.end;
			maps = maps->above;
		} else {
			return maps->mapping;
		}
	}
	return gap;
}
