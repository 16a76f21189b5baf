/* layout.h - which fields `perf script` was asked for, as far as that decides what a line means
 * and where the text may be cut. A file's first piece settles it, so all threads agree. */
#ifndef FORMATS_PERF_TEXT_LAYOUT_H
#define FORMATS_PERF_TEXT_LAYOUT_H

#include "formats/perf/text/header.h"

struct layout {
	unsigned columns; /* For header_parse(). */
	enum {
		HEADERS_SURE, /* They are HEADER_SURE. */
		HEADERS_BARE, /* They are little more than a comm: -F comm,ip,sym */
		HEADERS_NONE, /* No line is only a header: -F ip,sym */
	} headers;
	bool tabbed; /* The frames of its chains have kept their tabs. */
	bool doubtful; /* The lines do not show where a comm ends. */
};

struct layout layout_of(struct span head);

/* Whether the line starts a sample, whatever came before it. */
bool layout_starts_sample(const struct layout *layout, struct span line,
			  const struct header *header);

/* See struct chunk_reader. */
size_t layout_cut(const struct layout *layout, struct span piece);

#endif
