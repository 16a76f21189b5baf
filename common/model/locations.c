#include "common/model/locations.h"

#include "common/tables/dict.h"
#include "common/tables/hash.h"

static const struct frame nowhere = { .module.ptr = "", .file.ptr = "", .symbol.ptr = "" };

/* Equal texts get one address, so the structs that hold them can be compared as bytes. */
static struct span keep(struct locations *table, struct span text)
{
	uint32_t id = intern_add(&table->texts, text.len ? text : SPAN(""));

	return table->texts.texts[id];
}

void location_key_make(struct location_key *key, const struct frame *frame)
{
	*key = (struct location_key){ frame, .title = frame->name.len ? frame->name : SPAN("") };
	if (frame->kind || span_has(key->title, '\n')) {
		frame_add_title(&key->texts[0], *frame);
		key->title = buffer_span(&key->texts[0]);
	}
	key->spelling = key->title;
	if (span_has(key->title, ';')) {
		buffer_add_replacing(&key->texts[1], key->title, ';', ':');
		key->spelling = buffer_span(&key->texts[1]);
	}
	key->hash = hash_bytes(key->spelling.ptr, key->spelling.len);
}

void location_key_release(struct location_key *key)
{
	for (size_t i = 0; i < COUNT_OF(key->texts); i++)
		buffer_release(&key->texts[i]);
}

static uint32_t append(struct locations *table, struct location location, struct span spelling)
{
	ARRAY_RESERVE(table->spellings, table->spellings_capacity, table->count + 1);
	table->spellings[table->count] = spelling;
	LIST_ADD(*table, location);
	return (uint32_t)table->count - 1;
}

static uint32_t find_function(struct locations *table, const struct location_key *key)
{
	struct table_probe probe = table_probe(&table->by_spelling, key->hash);
	uint32_t id;

	while (table_next(&probe, &id))
		if (span_equal(table->spellings[id], key->spelling))
			return id;
	id = (uint32_t)table->count;
	table_insert(&table->by_spelling, &probe, id);

	struct span spelling = arena_copy(&table->memory, key->spelling);

	return append(table, (struct location){ spelling, NULL, id, NO_LOCATION, 1 }, spelling);
}

static uint32_t add_function(struct locations *table, const struct location_key *key)
{
	uint32_t id = find_function(table, key);

	/* Of titles that spell alike, the greatest has lost the fewest ';' to folding. */
	if (key->title.ptr != key->spelling.ptr &&
	    span_compare(key->title, table->items[id].title) > 0)
		table->items[id].title = arena_copy(&table->memory, key->title);
	return id;
}

static uint32_t add_placed(struct locations *table, struct location location, struct frame frame)
{
	frame.name = location.title = keep(table, location.title);
	frame.kind = frame_strip_mark(&frame.name);
	frame.module = keep(table, frame.module);
	frame.file = keep(table, frame.file);
	frame.symbol = keep(table, frame.symbol);

	const uint64_t key[] = { hash_bytes(&frame, sizeof(frame)), location.inlined_into };
	struct table_probe probe = table_probe(&table->by_frame, hash_bytes(key, sizeof(key)));

	for (uint32_t id; table_next(&probe, &id);)
		if (table->items[id].inlined_into == location.inlined_into &&
		    span_equal(DICT_KEY(*table->items[id].frame), DICT_KEY(frame)))
			return id;
	table_insert(&table->by_frame, &probe, table->count);
	location.frame = memcpy(arena_alloc(&table->memory, sizeof(frame)), &frame, sizeof(frame));
	return append(table, location, table->spellings[location.function]);
}

static bool has_place(const struct frame *frame)
{
	return frame->line || frame->module.len || frame->file.len || frame->address ||
	       frame->mapping || frame->symbol.len || frame->first_line || frame->column ||
	       frame->flags;
}

uint32_t locations_add(struct locations *table, uint32_t inlined_into,
		       const struct location_key *key)
{
	uint32_t function = add_function(table, key);

	if (inlined_into == NO_LOCATION && !has_place(key->frame))
		return function;

	struct location location = table->items[function];

	location.title = key->title;
	location.inlined_into = inlined_into;
	if (inlined_into != NO_LOCATION) {
		location.depth += table->items[inlined_into].depth;
		table->has_inlined = true;
	}
	return add_placed(table, location, *key->frame);
}

const struct segment *locations_add_mapping(struct locations *table, struct segment mapping)
{
	mapping.build_id = keep(table, mapping.build_id);
	mapping.path = keep(table, mapping.path);

	uint32_t id = intern_add(&table->mappings, DICT_KEY(mapping));

	return (const void *)table->mappings.texts[id].ptr;
}

struct frame locations_frame(const struct locations *table, uint32_t id)
{
	const struct location *location = &table->items[id];
	struct frame frame = nowhere;

	if (location->frame)
		return *location->frame;
	frame.name = location->title;
	frame.kind = frame_strip_mark(&frame.name);
	return frame;
}

static int compare_mappings(const struct segment *a, const struct segment *b)
{
	if (!a || !b)
		return ORDER(a != NULL, b != NULL);

	int order = span_compare(a->build_id, b->build_id);

	order = order ? order : span_compare(a->path, b->path);
	order = order ? order : ORDER(a->rank, b->rank);
	order = order ? order : ORDER(a->start, b->start);
	order = order ? order : ORDER(a->limit, b->limit);
	order = order ? order : ORDER(a->offset, b->offset);
	return order ? order : ORDER(a->resolved, b->resolved);
}

static int compare_places(const struct frame *a, const struct frame *b)
{
	int order = span_compare(a->module, b->module);

	order = order ? order : span_compare(a->file, b->file);
	order = order ? order : ORDER(a->line, b->line);
	order = order ? order : ORDER(a->address, b->address);
	order = order ? order : ORDER(a->column, b->column);
	order = order ? order : ORDER(a->first_line, b->first_line);
	order = order ? order : ORDER(a->flags, b->flags);
	order = order ? order : span_compare(a->symbol, b->symbol);
	return order ? order : compare_mappings(a->mapping, b->mapping);
}

int locations_compare(const struct locations *table, uint32_t a, uint32_t b)
{
	int order = 0;

	while (!order && a != b) {
		const struct location *x = &table->items[a], *y = &table->items[b];

		if (x->function != y->function)
			return span_compare(table->spellings[a], table->spellings[b]);
		if (!x->frame || !y->frame)
			return x->frame ? 1 : -1;
		order = compare_places(x->frame, y->frame);
		order = order ? order : span_compare(x->title, y->title);
		order = order ? order : ORDER(x->depth, y->depth);
		a = x->inlined_into;
		b = y->inlined_into;
	}
	return order;
}

void locations_release(struct locations *table)
{
	free(table->items);
	table_release(&table->by_spelling);
	table_release(&table->by_frame);
	intern_release(&table->texts);
	intern_release(&table->mappings);
	arena_release(&table->memory);
	free(table->spellings);
}
