/* collapse.h - all that the collapsers share: their options, and the way to folded text. */
#ifndef FORMATS_COLLAPSE_H
#define FORMATS_COLLAPSE_H

#include "common/model/shaping/shape.h"
#include "formats/load.h"

struct collapse {
	struct read_options read;
	struct shape shape;
	bool keeps_lines; /* Prints a line for each record of the input, in its order. */
};

/* clang-format off */
#define COLLAPSE_OPTIONS(collapse)                                                                      \
	SHAPE_OPTIONS(&(collapse)->shape),                                                         \
	CLI_HEADING("General"),                                                                    \
	CLI_FLAG("compat", &(collapse)->read.compat,                                                    \
		 "print what the Perl script prints, faults included"),                            \
	THREADS_OPTION(&(collapse)->read)
/* clang-format on */

/* Reads the files, or stdin, writes stdout and reports any failure. Returns the exit status. */
int collapse_run(struct collapse *collapse, struct cli_operands operands);

#endif
