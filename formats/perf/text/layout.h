/* layout.h - which fields `perf script` was asked for, as far as that decides what a line means
 * and where the text may be cut. A file's first piece settles it, so all threads agree. */
#ifndef FORMATS_PERF_TEXT_LAYOUT_H
#define FORMATS_PERF_TEXT_LAYOUT_H

#include "formats/perf/text/header.h"

enum layout {
	LAYOUT_USUAL, /* Headers are HEADER_SURE. */
	LAYOUT_BARE, /* Headers are little more than a comm: -F comm,ip,sym */
	LAYOUT_HEADLESS, /* No line is only a header: -F ip,sym */
};

enum layout layout_of(struct span head);

/* Whether the tids were left out, so that the 7 of `worker 7` is not one. */
bool layout_lacks_ids(struct span head);

/* Whether a line of this kind starts a sample, whatever came before it. */
bool layout_starts_sample(enum layout layout, struct span line, enum header_kind kind,
			  const struct perf_sample *sample);

/* See struct chunk_reader. */
size_t layout_cut(enum layout layout, struct span piece);

#endif
