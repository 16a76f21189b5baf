/* annotator.h - shows functions line by line, for --annotate and for the terminal. */
#ifndef FLAMEGRAPH_SOURCE_ANNOTATOR_H
#define FLAMEGRAPH_SOURCE_ANNOTATOR_H

#include "flamegraph/source/finder.h"
#include "flamegraph/source/sheet.h"
#include "flamegraph/text/top.h"

/* It outlasts its view, but not the profile or the options. */
struct annotator {
	struct heat heat;
	struct finder finder;
	struct columns columns;
	bool may_skid; /* A sample may be of the instruction before the one that it names. */
};

/* `is_wanted` is as for heat_measure(). It reads no file yet. */
struct annotator annotator_open(const struct view *view, const bool *is_wanted,
				const struct graph_options *options);
void annotator_release(struct annotator *annotator);

/* Adds the rows of a function, which is a location with no place: none if it has no lines.
 * NO_LOCATION stands for all of them. */
void annotator_add_function(struct annotator *annotator, struct sheet *sheet, uint32_t function);

/* Adds a row as one line, with its margin. */
void annotator_add_row(const struct annotator *annotator, struct buffer *out,
		       const struct sheet_row *row);

/* --annotate. Fails if no function matches, or none of those has anything to show. */
bool annotate_write(struct output *out, const struct view *view,
		    const struct graph_options *options, struct error *error);

#endif
