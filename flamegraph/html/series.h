/* series.h - a view's samples, metric by metric, in series: one for each set of labels. */
#ifndef FLAMEGRAPH_HTML_SERIES_H
#define FLAMEGRAPH_HTML_SERIES_H

#include "flamegraph/html/label-table.h"
#include "flamegraph/html/rows.h"

/* What all the metrics' series are made from. The samples' stacks lie all over memory, so they are
 * visited only once, for this. */
struct sample_index {
	const struct view *view;
	const struct label_table *labels;
	struct sample_place {
		uint32_t row, metric; /* As rows.h numbers them. */
	} * places; /* By sample. */
	uint64_t length; /* From the view's origin to the last nanosecond of any sample. */
};

struct sample_index sample_index_build(const struct view *view, const struct rows *rows,
				       const struct label_table *labels);
void sample_index_release(struct sample_index *index);

struct moment {
	uint64_t time;
	uint32_t row;
	uint32_t like; /* A sample with its weight and length. Most share a few, which stay in the
			  cache. */
};

/* One metric's samples that have some weight. */
struct series_list {
	struct moment *moments; /* Series by series, each in the order of time. */
	size_t count;
	struct path sets, ends; /* By series: its set's number, and where its moments end. */
	bool is_whole; /* They make up all of the metric's weight. */
	bool is_timed; /* That, and all have times. */
};

struct series_list series_gather(const struct sample_index *index, uint32_t metric);
void series_release(struct series_list *series);

#endif
