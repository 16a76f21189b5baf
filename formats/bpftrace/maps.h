/* maps.h - the maps in the inputs, and the choice of the one to fold. Each map's stacks are a
 * metric of the profile. Names are without their '@'. */
#ifndef FORMATS_BPFTRACE_MAPS_H
#define FORMATS_BPFTRACE_MAPS_H

#include "common/tables/dict.h"
#include "formats/shared/reading.h"

/* Stands for a map that holds the stacks printed outside any. No real one has such a name. */
#define MAP_OF_PRINTED SPAN("(printed)")

/* What a key shows of its map. */
enum key_kind {
	KEY_PLAIN = 1 << 0, /* `@[nginx, 812]` */
	KEY_GAP = 1 << 1, /* `@[, nginx]`: an empty stack, or else an empty string. */
	KEY_FRAMES = 1 << 2,
};

typedef LIST_OF(struct map *) map_list;

struct maps {
	map_list all; /* In the order of their first keys, up to the last maps_offer(). */

	/* Private. */
	const char *asked;
	struct metrics *metrics;
	struct dict by_name;
	map_list in_input;
	pthread_mutex_t lock;
};

/* `asked` is the value of --map, or NULL. */
void maps_init(struct maps *maps, const char *asked, struct metrics *metrics);
void maps_release(struct maps *maps);

/* False for a map that --map rules out. */
bool maps_may_fold(const struct maps *maps, struct span name);

/* Records a key at a chunk_position(), and returns the map's metric. For any thread; it locks. */
uint32_t maps_note(struct maps *maps, struct span name, enum key_kind kind, uint64_t position);

/* Whether any map was met, not counting MAP_OF_PRINTED. */
bool maps_any(const struct maps *maps);

/* At the end of an input, offers those of its maps that have stacks. */
void maps_offer(struct maps *maps, bool compat);

/* Remarks on the maps that were not chosen. Fails if --map names no
 * map with stacks, or if there are maps and none has any. */
bool maps_finish(const struct maps *maps, struct load *load, struct error *error);

#endif
