/* record.h - the fields of an event or a constant, by their roles.
 *
 * Nothing here fails. What a record lacks, or a key that is in no pool, reads as 0, as no text or
 * as a record without a type. What is malformed becomes the chunk's fault. */
#ifndef FORMATS_JFR_RECORD_H
#define FORMATS_JFR_RECORD_H

#include "formats/jfr/chunk.h"

struct jfr_record {
	const struct jfr_type *type;
	uint64_t values[JFR_ROLES]; /* A number or a key; of anything else, where it starts. */
};

/* Notes where each constant of a checkpoint event is. A later one replaces an earlier. */
void jfr_index_pools(struct jfr_chunk *chunk, struct cursor event);

void jfr_take_record(struct jfr_chunk *chunk, struct cursor *cursor, const struct jfr_type *type,
		     struct jfr_record *record);

/* The index is one of the type's pool. */
void jfr_constant(struct jfr_chunk *chunk, const struct jfr_type *type, uint32_t index,
		  struct jfr_record *constant);

static inline uint64_t jfr_number(const struct jfr_record *record, enum jfr_role role)
{
	const struct jfr_field *field = jfr_field_of(record->type, role);

	return field && !field->is_array && field->encoding <= JFR_BYTE ? record->values[role] : 0;
}

/* What a field holds, without a look at the pool that it refers to. */
static inline uint64_t jfr_key(const struct jfr_record *record, enum jfr_role role)
{
	return jfr_field_of(record->type, role) ? record->values[role] : 0;
}

/* In nanoseconds since 1970. An event may have begun before its chunk. */
static inline uint64_t jfr_time_of(const struct jfr_chunk *chunk, const struct jfr_record *event)
{
	uint64_t ticks = jfr_number(event, JFR_START_TIME) - chunk->start_ticks;

	return ticks <= INT64_MAX ? chunk->start_time + jfr_nanoseconds(chunk, ticks) :
				    chunk->start_time - jfr_nanoseconds(chunk, -ticks);
}

/* The index, in the pool of `type`, of the constant that a field refers to. */
static inline bool jfr_find(const struct jfr_record *record, enum jfr_role role,
			    const struct jfr_type *type, uint32_t *index)
{
	const struct jfr_field *field = jfr_field_of(record->type, role);

	return field && field->type == type && field->encoding == JFR_KEY && !field->is_array &&
	       id_map_find(&type->pool.keys, record->values[role], index);
}

/* The constant itself. */
static inline bool jfr_follow(struct jfr_chunk *chunk, const struct jfr_record *record,
			      enum jfr_role role, const struct jfr_type *type,
			      struct jfr_record *constant)
{
	uint32_t index;
	bool found = jfr_find(record, role, type, &index);

	if (found)
		jfr_constant(chunk, type, index, constant);
	return found;
}

/* Adds a field's text: a string, or the name of the constant that it refers to, such as a class. */
void jfr_add_text(struct jfr_chunk *chunk, const struct jfr_record *record, enum jfr_role role,
		  struct buffer *text);

/* The same text alone, in a buffer that is reused. */
static inline struct span jfr_text(struct jfr_chunk *chunk, const struct jfr_record *record,
				   enum jfr_role role, struct buffer *room)
{
	room->len = 0;
	jfr_add_text(chunk, record, role, room);
	return buffer_span(room);
}

#endif
