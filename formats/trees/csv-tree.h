/* csv-tree.h - a call tree in CSV, whose heading names the columns. They may come in any order,
 * parted by commas, semicolons or tabs, and their numbers may be written as any locale does. */
#ifndef FORMATS_TREES_CSV_TREE_H
#define FORMATS_TREES_CSV_TREE_H

#include "formats/shared/reading.h"

#define CSV_PERCENT "percent"

/* A column that weighs a call without its callees. */
struct csv_measure {
	const char *column, *metric, *unit;
	unsigned scale; /* How many of the unit a 1 in the column is; 0 for a whole count. */
};

/* The columns' headings, or NULL where there is none. */
struct csv_layout {
	const char *name, *module, *file;
	const char *level; /* Without it, the name is indented by a blank for each level. */
	const struct csv_measure *measures; /* Up to a zeroed one. The first found counts. */
};

enum fit csv_tree_probe(const struct csv_layout *layout, struct span head);
bool csv_tree_read(const struct csv_layout *layout, struct load *load, struct input *in,
		   struct error *error);

#endif
