/* load.h - reads files of any format into a profile: the way in for every command. */
#ifndef FORMATS_LOAD_H
#define FORMATS_LOAD_H

#include "formats/perf/options.h"
#include "formats/shared/reading.h"
#include "formats/table.h"

cli_parser load_parse_format;

/* clang-format off */
#define THREADS_OPTION(options)                                                                    \
	CLI_UNSIGNED("threads", "N", &(options)->threads,                                          \
		     "use at most N threads (default: one for each CPU)")

#define COUNT_NAME_OPTION(options)                                                                 \
	CLI_STRING("countname", "UNIT", &(options)->choice.count_name,                             \
		   "what folded input counts, and the result: ns, ms, bytes")

#define BPFTRACE_OPTIONS(options)                                                                  \
	CLI_STRING("map", "NAME", &(options)->bpftrace.map,                                        \
		   "fold this map (default: @, or the first with stacks)"),                        \
	CLI_FLAG("strip-offsets", &(options)->bpftrace.strip_offsets, "write main+52 as main")

/* For a command that reads every format. Call perf_options_check() after parsing. */
#define READ_OPTIONS(options)                                                                      \
	CLI_HEADING("Input"),                                                                      \
	CLI_STRING("metric", "NAME", &(options)->metric,                                           \
		   "what to weigh, where the input offers a choice"),                              \
	TIME_OPTION(&(options)->time),                                                             \
	CLI_FLAG("by-thread", &(options)->by_thread, "root each stack in its thread's name"),      \
	CLI_STRING("state", "LIST", &(options)->states, "keep the threads in these states"),       \
	CLI_CUSTOM("input-format", "NAME", load_parse_format, &(options)->format,                  \
		   "read the input as this, whatever it looks like"),                              \
	CLI_HEADING("Input from perf", .brief = true),                                             \
	PERF_FRAME_OPTIONS(&(options)->perf, false),                                               \
	PERF_SAMPLE_OPTIONS(&(options)->perf, false),                                              \
	CLI_HEADING("Input from bpftrace", .brief = true),                                         \
	BPFTRACE_OPTIONS(options)
/* clang-format on */

/* Each reads into a new profile, and gives the view of it that the options ask for, to be released
 * even after a failure. The report is worth printing then too. Files of any formats are summed,
 * and so are those of a folder (folders.h). */
bool load_files(struct view *view, struct profile *profile, const struct read_options *options,
		struct cli_operands operands, struct report *report, struct error *error);
bool load_input(struct view *view, struct profile *profile, const struct read_options *options,
		struct input *in, struct report *report, struct error *error);

/* A difference, of the files before and the files after. With `as_runs`, each file has metrics of
 * its own, whose `run` counts the files from 0. */
bool load_sides(struct view *view, struct profile *profile, const struct read_options *options,
		const struct cli_operands sides[2], bool as_runs, struct report *report,
		struct error *error);

#endif
