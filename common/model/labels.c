#include "common/model/labels.h"

#include <inttypes.h>

#include "common/tables/dict.h"

/* pprof's labels have no standard. These are the keys that its producers are known to use. */
static const struct {
	const char *theirs, *ours;
} synonyms[] = {
	{ "thread name", "thread" }, { "thread_name", "thread" }, { "thread.name", "thread" },
	{ "threadName", "thread" },  { "thread_comm", "thread" }, { "thread id", "tid" },
	{ "thread_id", "tid" },	     { "thread.id", "tid" },	  { "process_id", "pid" },
	{ "process.pid", "pid" },
};

static struct span keep(struct labels *table, struct span text)
{
	uint32_t id = intern_add(&table->texts, text.len ? text : SPAN(""));

	return table->texts.texts[id];
}

static const struct label *add_single(struct labels *table, struct label label)
{
	label.key = keep(table, label.key);
	label.text = keep(table, label.text);
	label.unit = keep(table, label.unit);

	uint32_t id = intern_add(&table->singles, DICT_KEY(label));

	return (const void *)table->singles.texts[id].ptr;
}

struct numbered_label {
	const struct label *label;
	size_t number;
};

/* The values of one key keep their order. */
static int by_key(const void *left, const void *right)
{
	const struct numbered_label *a = left, *b = right;
	int order = span_compare(a->label->key, b->label->key);

	return order ? order : ORDER(a->number, b->number);
}

uint32_t labels_add(struct labels *table, const struct label *items, size_t count)
{
	LIST_OF(struct numbered_label) sorted = { 0 };
	struct buffer set = { 0 };

	for (size_t i = 0; i < count; i++)
		if (items[i].key.len)
			LIST_ADD(sorted, (struct numbered_label){ add_single(table, items[i]), i });
	LIST_SORT(sorted, by_key);
	for (size_t i = 0; i < sorted.count; i++)
		buffer_add(&set, DICT_KEY(sorted.items[i].label));

	uint32_t id = intern_add(&table->sets, buffer_span(&set));

	buffer_release(&set);
	free(sorted.items);
	return id;
}

struct label_set labels_get(const struct labels *table, uint32_t id)
{
	struct span bytes = table->sets.texts[id];

	return (struct label_set){ (const void *)bytes.ptr, bytes.len / sizeof(struct label *) };
}

void labels_release(struct labels *table)
{
	intern_release(&table->sets);
	intern_release(&table->texts);
	intern_release(&table->singles);
}

static int compare_singles(const struct label *a, const struct label *b)
{
	int order = span_compare(a->key, b->key);

	order = order ? order : span_compare(a->text, b->text);
	order = order ? order : ORDER(a->number, b->number);
	return order ? order : span_compare(a->unit, b->unit);
}

int labels_compare(struct label_set a, struct label_set b)
{
	for (size_t i = 0; i < a.count && i < b.count; i++)
		if (a.items[i] != b.items[i])
			return compare_singles(a.items[i], b.items[i]);
	return ORDER(a.count, b.count);
}

bool label_has_key(const struct label *label, struct span key)
{
	for (size_t i = 0; i < COUNT_OF(synonyms); i++)
		if (span_is(label->key, synonyms[i].theirs) && span_is(key, synonyms[i].ours))
			return true;
	return span_equal(label->key, key);
}

int64_t labels_number(struct label_set set, const char *key)
{
	for (size_t i = 0; i < set.count; i++)
		if (span_is(set.items[i]->key, key))
			return set.items[i]->number;
	return 0;
}

void label_add_value(struct buffer *text, const struct label *label)
{
	if (label->text.len)
		buffer_add_replacing(text, label->text, '\n', ' ');
	else
		buffer_printf(text, "%" PRId64, label->number);
}

/* `before` goes in front of the first. */
static bool add_values(struct buffer *text, struct label_set set, struct span key,
		       const char *before)
{
	bool found = false;

	for (size_t i = 0; i < set.count; i++) {
		if (!label_has_key(set.items[i], key))
			continue;
		buffer_add_string(text, found ? "," : before);
		label_add_value(text, set.items[i]);
		found = true;
	}
	return found;
}

bool labels_add_values(struct buffer *text, struct label_set set, struct span key)
{
	return add_values(text, set, key, "") ||
	       (span_is(key, "thread") && add_values(text, set, SPAN("tid"), "thread ")) ||
	       (span_is(key, "process") && add_values(text, set, SPAN("pid"), ""));
}

void labels_add_thread(struct buffer *text, struct label_set set)
{
	add_values(text, set, SPAN("tid"), add_values(text, set, SPAN("thread"), "") ? " " : "");
}
