#include "flamegraph/html/label-table.h"

#include "common/base/error.h"
#include "flamegraph/html/column.h"

/* Each key takes a number for every set. */
#define MOST_KEYS 100

static int by_labels(const void *left, const void *right, void *profile)
{
	return labels_compare(profile_labels(profile, *(const uint32_t *)left),
			      profile_labels(profile, *(const uint32_t *)right));
}

struct label_table label_table_build(const struct view *view)
{
	size_t ids = view->profile->labels.sets.count;
	struct label_table table = { .number_of = alloc_zeroed(ids + 1, sizeof(uint32_t)) };

	for (size_t i = 0; i < view->samples.count; i++) {
		table.number_of[view->samples.items[i].labels] = 1;
		table.has_keys |= view->samples.items[i].labels != NO_LABELS;
	}
	for (uint32_t id = 0; id <= ids; id++)
		if (table.number_of[id])
			path_push(&table.sets, id);
	if (table.sets.depth)
		qsort_r(table.sets.frames, table.sets.depth, sizeof(uint32_t), by_labels,
			view->profile);
	for (uint32_t number = 0; number < table.sets.depth; number++)
		table.number_of[table.sets.frames[number]] = number;
	return table;
}

void label_table_release(struct label_table *table)
{
	path_release(&table->sets);
	free(table->number_of);
}

static struct span key_in_page(const struct label *label)
{
	if (label_has_key(label, SPAN("thread")) || label_has_key(label, SPAN("tid")))
		return SPAN("thread");
	return label_has_key(label, SPAN("pid")) ? SPAN("process") : label->key;
}

static void add_process(struct buffer *value, struct label_set set)
{
	struct buffer pid = { 0 };

	labels_add_values(value, set, SPAN("process"));
	if (labels_add_values(&pid, set, SPAN("pid")) &&
	    !span_equal(buffer_span(&pid), buffer_span(value)))
		buffer_printf(value, " %s", buffer_string(&pid));
	buffer_release(&pid);
}

static void pack_key(struct buffer *out, const struct label_table *table,
		     const struct profile *profile, struct span key)
{
	struct buffer value = { 0 }, lines = { 0 };
	struct intern values = { 0 };
	struct path value_of = { 0 }; /* By set: an id among those, plus one. */

	for (size_t i = 0; i < table->sets.depth; i++) {
		struct label_set set = profile_labels(profile, table->sets.frames[i]);

		value.len = 0;
		if (span_is(key, "thread"))
			labels_add_thread(&value, set);
		else if (span_is(key, "process"))
			add_process(&value, set);
		else
			labels_add_values(&value, set, key);
		path_push(&value_of, value.len ? 1 + intern_add(&values, buffer_span(&value)) : 0);
	}

	uint32_t *order = column_order_texts(values.texts, values.count);
	uint32_t *rank = alloc_zeroed(values.count + 1, sizeof(*rank));

	for (uint32_t i = 0; i < values.count; i++) {
		column_add_line(&lines, values.texts[order[i]]);
		rank[1 + order[i]] = 1 + i;
	}
	column_move_text(out, &lines);
	for (size_t i = 0; i < value_of.depth; i++)
		column_add_number(out, rank[value_of.frames[i]]);
	free(rank);
	free(order);
	path_release(&value_of);
	intern_release(&values);
	buffer_release(&value);
}

void label_table_pack(struct buffer *out, const struct label_table *table,
		      const struct profile *profile)
{
	struct buffer lines = { 0 };
	struct intern keys = { 0 };

	for (size_t i = 0; i < table->sets.depth; i++) {
		struct label_set set = profile_labels(profile, table->sets.frames[i]);

		for (size_t each = 0; each < set.count; each++)
			intern_add(&keys, key_in_page(set.items[each]));
	}

	uint32_t *order = column_order_texts(keys.texts, keys.count);
	size_t count = keys.count < MOST_KEYS ? keys.count : MOST_KEYS;

	if (count < keys.count)
		message("the page lists the first %zu of %zu labels; --where takes any", count,
			keys.count);
	for (size_t i = 0; i < count; i++) {
		buffer_add_replacing(&lines, keys.texts[order[i]], '\n', ' ');
		buffer_add_byte(&lines, '\n');
	}
	column_add_number(out, table->sets.depth);
	column_move_text(out, &lines);
	for (size_t i = 0; i < count; i++)
		pack_key(out, table, profile, keys.texts[order[i]]);
	free(order);
	intern_release(&keys);
}
