/* bpftrace.h - folds one map of bpftrace's output. */
#ifndef FORMATS_BPFTRACE_BPFTRACE_H
#define FORMATS_BPFTRACE_BPFTRACE_H

#include "formats/collapse.h"

/* The options. */
struct bpftrace {
	const char *map; /* NULL to choose one. Its '@' is optional. */
	bool strip_offsets;
};

/* As collapse_run(). */
int bpftrace_collapse(const struct bpftrace *options, struct collapse *run,
		      struct cli_operands files);

#endif
