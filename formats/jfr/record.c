#include "formats/jfr/record.h"

#define MOST_LEVELS 32
#define MOST_HOPS 4 /* From a method to its class, to a symbol, to a pooled string. */

static void take_fields(struct cursor *cursor, const struct jfr_type *type, unsigned level);

/* Each value takes a byte at least, so the work is bounded whatever the types claim. */
/* NOLINTNEXTLINE(misc-no-recursion): MOST_LEVELS bounds it. */
static inline uint64_t take_value(struct cursor *cursor, const struct jfr_type *type,
				  enum jfr_encoding encoding, unsigned level)
{
	uint64_t key;

	if (encoding == JFR_NUMBER || encoding == JFR_KEY)
		return jfr_take_number(cursor);
	if (encoding == JFR_BYTE)
		return jfr_take_byte(cursor);
	if (encoding == JFR_STRING)
		jfr_take_string(cursor, NULL, &key);
	else if (encoding != JFR_STRUCT)
		take_bytes(cursor, encoding == JFR_FLOAT ? 4 : 8);
	else if (type->fields.count && level < MOST_LEVELS)
		take_fields(cursor, type, level + 1);
	else
		jfr_give_up(cursor);
	return 0;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static inline uint64_t take_field(struct cursor *cursor, const struct jfr_field *field,
				  unsigned level)
{
	if (!field->is_array)
		return take_value(cursor, field->type, field->encoding, level);

	size_t count = jfr_take_count(cursor);

	if (field->encoding == JFR_STRUCT && field->type->only_numbers)
		jfr_skip_numbers(cursor, (uint64_t)count * field->type->fields.count);
	else
		for (; count && !cursor->overrun; count--)
			take_value(cursor, field->type, field->encoding, level);
	return 0;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void take_fields(struct cursor *cursor, const struct jfr_type *type, unsigned level)
{
	for (size_t i = 0; i < type->fields.count && !cursor->overrun; i++)
		take_field(cursor, &type->fields.items[i], level);
}

/* The cursor is copied, so that it can stay in registers. */
static void take_numbers(struct cursor *cursor, struct jfr_record *record)
{
	const struct jfr_field *field = record->type->fields.items;
	const struct jfr_field *end = field + record->type->fields.count;
	struct cursor copy = *cursor;

	for (; field < end && !copy.overrun; field++)
		record->values[field->role] = jfr_take_number(&copy);
	*cursor = copy;
}

static void take_values(struct jfr_chunk *chunk, struct cursor *cursor, struct jfr_record *record,
			size_t count)
{
	for (size_t i = 0; i < count && !cursor->overrun; i++) {
		const struct jfr_field *field = &record->type->fields.items[i];
		uint32_t start = jfr_position(chunk, cursor);
		uint64_t number = take_field(cursor, field, 0);
		bool is_number = field->encoding <= JFR_BYTE || field->encoding == JFR_KEY;

		record->values[field->role] = is_number && !field->is_array ? number : start;
	}
}

void jfr_take_record(struct jfr_chunk *chunk, struct cursor *cursor, const struct jfr_type *type,
		     struct jfr_record *record)
{
	record->type = type;
	if (type->only_numbers)
		take_numbers(cursor, record);
	else
		take_values(chunk, cursor, record, type->fields.count);
	if (cursor->overrun) {
		record->type = NULL;
		jfr_fault(chunk, "an event does not fit what the metadata says of it");
	}
}

static void index_pool(struct jfr_chunk *chunk, struct cursor *event, struct jfr_type *type,
		       size_t count)
{
	struct jfr_pool *pool = &type->pool;

	for (; count && !event->overrun; count--) {
		uint32_t index = id_map_add(&pool->keys, jfr_take_number(event));

		ARRAY_RESERVE(pool->starts, pool->capacity, pool->keys.count);
		pool->starts[index] = jfr_position(chunk, event);
		if (type->encoding == JFR_STRUCT)
			take_fields(event, type, 0);
		else
			take_value(event, type, type->encoding, 0);
	}
}

void jfr_index_pools(struct jfr_chunk *chunk, struct cursor event)
{
	for (int i = 0; i < 3; i++) /* Its time, its duration, and where the one before it is. */
		jfr_take_number(&event);
	jfr_take_byte(&event); /* Why it was written. */
	for (size_t pools = jfr_take_count(&event); pools && !event.overrun; pools--) {
		struct jfr_type *type = jfr_type_of(&chunk->types, jfr_take_number(&event));
		size_t count = jfr_take_count(&event);

		if (type)
			index_pool(chunk, &event, type, count);
		else if (count)
			jfr_give_up(&event);
	}
	if (event.overrun)
		jfr_fault(chunk, "a pool of constants does not fit what the metadata says of it, "
				 "or nests deeper than the limit of 32 levels");
}

void jfr_constant(struct jfr_chunk *chunk, const struct jfr_type *type, uint32_t index,
		  struct jfr_record *constant)
{
	struct cursor cursor = jfr_cursor_at(chunk, type->pool.starts[index]);
	size_t before = cursor.rest.len, last = type->fields.count - 1;

	*constant = (struct jfr_record){ .type = type };
	/* Indexing has been over it, so a closing array, such as a trace's frames, need not be. */
	if (type->fields.count && type->fields.items[last].is_array) {
		take_values(chunk, &cursor, constant, last);
		constant->values[type->fields.items[last].role] = jfr_position(chunk, &cursor);
	} else {
		jfr_take_record(chunk, &cursor, type, constant);
	}
	jfr_spend(chunk, before - cursor.rest.len);
}

static void add_string(struct jfr_chunk *chunk, size_t start, struct buffer *text)
{
	const struct jfr_pool *pool = chunk->strings ? &chunk->strings->pool : NULL;
	struct cursor cursor = jfr_cursor_at(chunk, start);
	size_t before = text->len;
	uint64_t key;
	uint32_t index;

	if (!jfr_take_string(&cursor, text, &key) && pool &&
	    id_map_find(&pool->keys, key, &index)) {
		cursor = jfr_cursor_at(chunk, pool->starts[index]);
		jfr_take_string(&cursor, text, &key);
	}
	jfr_spend(chunk, text->len - before);
}

void jfr_add_text(struct jfr_chunk *chunk, const struct jfr_record *record, enum jfr_role role,
		  struct buffer *text)
{
	struct jfr_record constant;
	uint32_t index;

	for (int hop = 0; hop < MOST_HOPS && !chunk->fault; hop++) {
		const struct jfr_field *field = jfr_field_of(record->type, role);

		if (field && !field->is_array && field->encoding == JFR_STRING)
			add_string(chunk, record->values[role], text);
		if (!field || !jfr_find(record, role, field->type, &index))
			return;
		if (field->type->encoding == JFR_STRING) {
			add_string(chunk, field->type->pool.starts[index], text);
			return;
		}
		jfr_constant(chunk, field->type, index, &constant);
		record = &constant;
		role = JFR_NAME;
	}
}
