/* options.h - the command-line options for perf's samples. */
#ifndef FORMATS_PERF_OPTIONS_H
#define FORMATS_PERF_OPTIONS_H

#include "common/cli/cli.h"
#include "formats/shared/options.h"

/* The slab allocator's own pages, which would count the same bytes again. */
#define SLAB_PAGES \
	"(^|`)(allocate_slab|new_slab|___slab_alloc|_*kmalloc_large(_node)?(_noprof)?)(_\\[k\\])?$"

cli_parser perf_parse_all, perf_parse_event, perf_parse_path, perf_parse_until, perf_parse_weight;

/* With `perl_`, those that stackcollapse-perf.pl has may be abbreviated. */
/* clang-format off */
#define PERF_FRAME_OPTIONS(options, perl_)                                                         \
	CLI_FLAG("pid", &(options)->pid, "add the process id to the root: comm-812",               \
		 .perl = (perl_)),                                                                 \
	CLI_FLAG("tid", &(options)->tid, "add the thread id too: comm-812/815", .perl = (perl_)),  \
	CLI_FLAG("no-comm", &(options)->no_comm, "leave the root out, so that threads merge"),     \
	CLI_FLAG("kernel", &(options)->kernel, "mark kernel frames with _[k]", .perl = (perl_)),   \
	CLI_FLAG("jit", &(options)->jit, "mark JIT-compiled frames with _[j]", .perl = (perl_)),   \
	CLI_CUSTOM("all", NULL, perf_parse_all, options, "both --kernel and --jit",                \
		   .perl = (perl_)),                                                               \
	CLI_FLAG("addrs", &(options)->addrs, "show the address of a frame with no symbol",         \
		 .perl = (perl_)),                                                                 \
	CLI_FLAG("modules", &(options)->modules, "put the module first: libc.so.6`malloc"),        \
	CLI_FLAG("srcline", &(options)->srcline, "add the lines of 'perf script -F +srcline'",     \
		 .perl = (perl_)),                                                                 \
	CLI_FLAG("inline", &(options)->inlines, "add inlined calls, from debug information",       \
		 .perl = (perl_)),                                                                 \
	CLI_FLAG("context", &(options)->context, "with --inline, add the file and line",           \
		 .perl = (perl_)),                                                                 \
	CLI_CUSTOM("symfs", "DIR", perf_parse_path, &(options)->symfs,                             \
		   "look for binaries under DIR rather than under /"),                             \
	CLI_CUSTOM("kallsyms", "FILE", perf_parse_path, &(options)->kallsyms,                      \
		   "name the kernel's frames from this copy")

#define PERF_SAMPLE_OPTIONS(options, perl_)                                                        \
	CLI_CUSTOM("event-filter", "EVENT", perf_parse_event, &(options)->event_filter,            \
		   "keep this event (default: the first counter seen)", .perl = (perl_)),          \
	CLI_FLAG("time-order", &(options)->time_order,                                             \
		 "print in order of time, for a flame chart"),                                     \
	CLI_FLAG("samples", &(options)->samples, "count samples rather than their periods"),       \
	CLI_CUSTOM("weight", "FIELD", perf_parse_weight, &(options)->weight,                       \
		   "weigh by a tracepoint's field, such as bytes_alloc"),                          \
	CLI_FLAG("off-cpu", &(options)->off_cpu, "weigh by the microseconds spent off CPU"),       \
	CLI_FLAG("hot-cold", &(options)->hot_cold, "microseconds on CPU and off it, marked _[o]"), \
	CLI_FLAG("leaks", &(options)->leaks, "bytes never freed, from 'record --mode leaks'"),     \
	CLI_CUSTOM("until", "SECONDS", perf_parse_until, &(options)->until,                        \
		   "when the recording ended, for waits that did not")
/* clang-format on */

/* Exits on options that do not go together. */
void perf_options_check(const struct perf_options *options);

/* Whether samples must reach a single sink, in the order of their times. */
static inline bool options_need_order(const struct perf_options *options)
{
	return options->off_cpu || options->leaks || options->latency || options->time_order;
}

#endif
