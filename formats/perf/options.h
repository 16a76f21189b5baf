/* options.h - what the command line asks of collapse-perf. */
#ifndef FORMATS_PERF_OPTIONS_H
#define FORMATS_PERF_OPTIONS_H

#include "formats/collapse.h"

/* Microseconds on perf's clock. Both ends are included. */
struct time_range {
	uint64_t start, end;
	bool given;
};

struct perf_options {
	bool compat;

	/* The root. */
	bool pid, tid, no_comm;

	/* Frames. */
	bool kernel, jit, addrs, srcline, modules, inlines, context;

	/* Where symbols come from; NULL for the usual places. */
	const char *symfs, *kallsyms;

	/* Which samples count, and for how much. */
	const char *event_filter, *weight;
	struct time_range time;
	uint64_t until; /* 0 if not given. */
	bool samples, off_cpu, hot_cold; /* The last implies the one before it. */
	bool time_order;
};

/* Also fills in the options that every collapser has. Exits on --help and on a usage error. */
struct cli_operands perf_options_parse(struct perf_options *options, struct collapse *run, int argc,
				       char **argv);

/* Whether samples must reach a single sink, in the order of their times. */
static inline bool options_need_order(const struct perf_options *options)
{
	return options->off_cpu || options->time_order;
}

#endif
