/* records.h - what the formats before profile.proto have in common: records of bare addresses, and
 * after them the mappings that tell what those are. So a profile is gathered first, and then added.
 */
#ifndef FORMATS_LEGACY_PPROF_RECORDS_H
#define FORMATS_LEGACY_PPROF_RECORDS_H

#include "common/symbols/process/space.h"
#include "common/tables/dict.h"
#include "common/tables/id-map.h"
#include "formats/shared/collector.h"

#define RECORD_VALUES 4

struct record {
	size_t first, depth; /* Its addresses in `stacks`. Records may share them. */
	uint64_t values[RECORD_VALUES];
	uint32_t thread; /* Among `threads`, plus one; or 0. */
};

struct record_metric {
	const char *name, *unit;
};

/* A zeroed one is empty. */
struct records {
	const struct record_metric *metrics; /* One for each value, the default first. */
	bool is_heap; /* The allocator's own frames are to be dropped. */
	LIST_OF(struct record) all;
	struct path stacks; /* Of indexes in `addresses`, each stack with its leaf first. */
	struct intern threads; /* Their names. */

	/* Private. */
	struct id_map addresses;
	LIST_OF(struct region) regions;
	struct dict named;
	struct arena texts;
};

/* A return address lies after its call, perhaps in the next function: give one that lies within. */
static inline void records_push_address(struct records *records, uint64_t address)
{
	path_push(&records->stacks, id_map_add(&records->addresses, address));
}

/* Takes a line as /proc/PID/maps has it, and says whether it is one. */
bool records_add_mapping(struct records *records, struct span line);

/* For a profile that names its addresses itself. Each frame is inlined into the one before. */
void records_name_address(struct records *records, struct profile *profile, uint64_t address,
			  const struct frame *frames, size_t count);

/* Adds them to the profile, and empties them. `size` is that of the input so far. */
bool records_add(struct records *records, struct load *load, const struct input *in, uint64_t size,
		 struct error *error);

void records_release(struct records *records);

#endif
