/* format.h - what a format is to the rest: its row in the table (table.h). */
#ifndef FORMATS_SHARED_FORMAT_H
#define FORMATS_SHARED_FORMAT_H

#include "common/cli/cli.h"
#include "common/io/input.h"
#include "common/io/output.h"
#include "common/model/view/view.h"

/* How well an input's first bytes fit a format. */
enum fit {
	FIT_NONE,
	FIT_WEAK, /* It has the outline, as other text may too. */
	FIT_LIKELY,
	FIT_SURE, /* Some line could hardly be anything else. */
	FIT_CERTAIN, /* A magic number, or most of the lines. */
};

struct load;

struct format {
	const char *names; /* For --input-format and --format, with blanks between them. */
	const char *description; /* Completes "FILE looks like ...". */
	const char *advice; /* Follows that where the format is refused; NULL for the usual. */
	enum fit (*probe)(struct span head);
	bool is_in_logs; /* It may stand far into other text, so `probe` gets later parts too. */
	bool is_divisible; /* A file of no clear format that follows one may be the rest of it. */

	/* Adds one input to load->profile. NULL for a format that we know only to name it. */
	bool (*read)(struct load *load, struct input *in, struct error *error);
	const char *wanted; /* Completes "no ... found". */
	const struct format *includes; /* Another format that `read` takes as well. */
	size_t options_at, options_size; /* Its own part of a struct read_options, if any. */
	/* Optional. The inputs of one side or run share a zeroed load->state of this size. Once all
	 * are read and the metric is chosen, `finish` has load->view, to settle and to report. */
	size_t state_size;
	bool (*finish)(struct load *load, struct error *error);
	void (*release)(void *state);

	/* Optional. May reorder the view, which holds no more than `wants`. Where the format cannot
	 * hold it, fails before it has written anything. */
	bool (*write)(struct output *out, struct view *view, unsigned threads, struct error *error);
	const char *suffixes; /* Of the files to write in it, without .gz; with blanks between. */
	unsigned wants; /* What `write` needs a profile to keep. */
};

#endif
