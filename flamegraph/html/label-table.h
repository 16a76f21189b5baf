/* label-table.h - the labels of a view's samples as bytes for the viewer, whose decode.js reads
 * them.
 *
 *   number      the count of sets
 *   lines       the keys, in byte order
 *   per key     lines: its values, in byte order
 *               per set: its value, counted from 1, or 0 if it has none
 *
 * A thread and a process have their ids in their values, as in `nginx 812`. */
#ifndef FLAMEGRAPH_HTML_LABEL_TABLE_H
#define FLAMEGRAPH_HTML_LABEL_TABLE_H

#include "common/model/view/view.h"

/* The sets that some sample has. No number depends on the ids that the profile gave. */
struct label_table {
	struct path sets; /* Their ids, by number. */
	uint32_t *number_of; /* By id. */
	bool has_keys;
};

struct label_table label_table_build(const struct view *view);
void label_table_release(struct label_table *table);

void label_table_pack(struct buffer *out, const struct label_table *table,
		      const struct profile *profile);

#endif
