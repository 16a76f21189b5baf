/* collapse.h - all that the collapsers share: their options, and the way from files to folded text.
 */
#ifndef FORMATS_COLLAPSE_H
#define FORMATS_COLLAPSE_H

#include "common/io/chunks.h"
#include "common/model/shaping/shape.h"
#include "common/model/sort.h"

/* Starts zeroed. */
struct collapse {
	bool compat;
	struct shape shape;
	struct reading reading;
	enum profile_order order; /* By arrival, the profile is in sequence: read it in order. */
	struct profile *profile; /* There while collapse_run() runs. */
	bool damaged; /* Set, after a message, to print what was read and still exit 1. */
};

/* clang-format off */
#define COLLAPSE_OPTIONS(run)                                                                      \
	SHAPE_OPTIONS(&(run)->shape),                                                              \
	CLI_HEADING("General"),                                                                    \
	CLI_FLAG("compat", &(run)->compat, "print what the Perl script prints, faults included"),  \
	READING_OPTIONS(&(run)->reading)
/* clang-format on */

struct collapser {
	enum format format;
	const char *wanted; /* Completes "no ... found", as "perf sample" does. */

	/* Adds one file's stacks to run->profile, as a rule by way of chunks_read(). */
	bool (*read)(void *self, struct collapse *run, struct input *in, struct error *error);

	/* Optional. After the last file, adds any stacks that were held back. */
	bool (*flush)(void *self, struct collapse *run, struct error *error);

	/* Optional. Has the sealed profile: the time to drop groups, and to report. */
	bool (*finish)(void *self, struct collapse *run, struct error *error);
};

/* Reads the files, or stdin, writes stdout and reports any failure. Returns the exit status. */
int collapse_run(struct collapse *run, const struct collapser *collapser, void *self,
		 struct cli_operands operands);

#endif
