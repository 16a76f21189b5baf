/* types.h - what a chunk's metadata says of the layout of its events and constants.
 *
 * No layout is fixed: each JVM and profiler has its own. So a field is found by its name, which
 * gives it a role. Zeroed types are empty. */
#ifndef FORMATS_JFR_TYPES_H
#define FORMATS_JFR_TYPES_H

#include "common/base/alloc.h"
#include "common/base/arena.h"
#include "common/tables/id-map.h"

enum jfr_role {
	JFR_NO_ROLE,
	/* Of events. */
	JFR_START_TIME,
	JFR_DURATION,
	JFR_THREAD,
	JFR_STACK,
	JFR_STATE,
	JFR_SAMPLES,
	JFR_PERIOD,
	JFR_WEIGHT,
	JFR_SIZE,
	JFR_TLAB_SIZE,
	JFR_PARKED_CLASS,
	JFR_VALUE,
	JFR_ID,
	JFR_TIME_SPAN,
	JFR_ALLOCATED,
	/* Of constants. */
	JFR_NAME,
	JFR_TYPE,
	JFR_TRUNCATED,
	JFR_FRAMES,
	JFR_METHOD,
	JFR_LINE,
	JFR_DESCRIPTOR,
	JFR_OS_NAME,
	JFR_OS_THREAD_ID,
	JFR_ROLES,
};

enum jfr_encoding { JFR_NUMBER, JFR_BYTE, JFR_FLOAT, JFR_DOUBLE, JFR_STRING, JFR_STRUCT, JFR_KEY };

struct jfr_field {
	struct jfr_type *type;
	enum jfr_encoding encoding; /* JFR_KEY if the value is in the pool of its type. */
	enum jfr_role role;
	bool is_array;
	uint64_t type_id;
};

/* The constants of one type. */
struct jfr_pool {
	struct id_map keys;
	uint32_t *starts; /* Within the chunk, by the key's index. */
	size_t capacity;
};

struct jfr_type {
	struct span name;
	enum jfr_encoding encoding;
	LIST_OF(struct jfr_field) fields;
	bool only_numbers; /* Its fields are numbers and keys, as in frames and most events. */
	uint16_t field_plus_one[JFR_ROLES]; /* By role: its index plus one, or 0 for none. */
	struct jfr_pool pool;
};

struct jfr_types {
	struct jfr_type *items; /* By the id's index. */
	size_t capacity;
	struct id_map ids;
	struct arena names;
};

/* Takes a metadata event, past its size and type. Returns what is wrong with it, or NULL. */
const char *jfr_types_read(struct jfr_types *types, struct span event);
void jfr_types_release(struct jfr_types *types);

/* Each returns NULL if there is none. */
struct jfr_type *jfr_type_named(const struct jfr_types *types, const char *name);

static inline struct jfr_type *jfr_type_of(const struct jfr_types *types, uint64_t id)
{
	uint32_t index;

	return id_map_find(&types->ids, id, &index) ? &types->items[index] : NULL;
}

static inline size_t jfr_pool_size(const struct jfr_type *type)
{
	return type ? type->pool.keys.count : 0;
}

static inline const struct jfr_field *jfr_field_of(const struct jfr_type *type, enum jfr_role role)
{
	unsigned number = type ? type->field_plus_one[role] : 0;

	return number ? &type->fields.items[number - 1] : NULL;
}

#endif
