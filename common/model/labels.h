/* labels.h - what is known of a sample besides its stack: keys with values, kept as sets.
 * Add to the table through profile.h, which locks. */
#ifndef COMMON_MODEL_LABELS_H
#define COMMON_MODEL_LABELS_H

#include "common/base/buffer.h"
#include "common/tables/intern.h"

#define NO_LABELS 0 /* The id of the empty set. */

/* The keys that readers use are thread, tid, process, pid, cpu, cgroup and state.
 * It has no padding, so it can be hashed. */
struct label {
	struct span key; /* Empty for one that is to be left out. */
	struct span text; /* Empty for a number. */
	int64_t number;
	struct span unit; /* Of a number, if it has one. */
};

/* Each gives a label that is left out if its value is unknown: empty, or negative. */
static inline struct label label_text(const char *key, struct span text)
{
	return (struct label){ .key = span_of(text.len ? key : ""), .text = text };
}

static inline struct label label_id(const char *key, int64_t id)
{
	return (struct label){ .key = span_of(id >= 0 ? key : ""), .number = id };
}

/* In the order of their keys. One key may have several values. */
struct label_set {
	const struct label *const *items;
	size_t count;
};

/* A zeroed table is empty. */
struct labels {
	struct intern sets; /* Their count is that of the ids. */

	/* Private. */
	struct intern texts, singles;
};

uint32_t labels_add(struct labels *table, const struct label *items, size_t count);
struct label_set labels_get(const struct labels *table, uint32_t id);
void labels_release(struct labels *table);

/* An order that does not depend on the ids. */
int labels_compare(struct label_set a, struct label_set b);

/* Whether a label answers to the key. Profilers spell `thread`, `tid` and `pid` in several ways. */
bool label_has_key(const struct label *label, struct span key);

/* The number under exactly this key, or 0. */
int64_t labels_number(struct label_set set, const char *key);

void label_add_value(struct buffer *text, const struct label *label);

/* Adds the key's values, with commas between, and says whether there were any. A thread or a
 * process that has no name goes by its id. */
bool labels_add_values(struct buffer *text, struct label_set set, struct span key);

/* Adds the thread as a page or a list shows it: `nginx 812`. */
void labels_add_thread(struct buffer *text, struct label_set set);

#endif
