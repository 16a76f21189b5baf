/* columns.h - the sample types that a profile is written with, and its weights as whole values. */
#ifndef FORMATS_PPROF_COLUMNS_H
#define FORMATS_PPROF_COLUMNS_H

#include "common/model/view/view.h"

struct pprof_column {
	const char *type;
	char *unit;

	/* Private. */
	weight_t step; /* The weight of a value of 1. */
	weight_t total;
	uint64_t parts; /* The least power of ten that makes every weight whole. */
	const struct metric *metric; /* The first of those that it holds. */
};

/* The chosen metrics make one column, which is the last, and the others go by their names. But the
 * columns of a pprof file stay as they were. */
struct pprof_columns {
	struct pprof_column *items;
	size_t count, chosen;
	uint32_t *of_metric;
};

/* Warns of whatever pprof cannot hold as it is. Release the columns even if this fails. */
bool pprof_columns_plan(struct pprof_columns *columns, const struct view *view,
			struct error *error);
void pprof_columns_release(struct pprof_columns *columns);

/* The nearest whole value. */
uint64_t pprof_column_value(const struct pprof_column *column, weight_t weight);

#endif
