/* load.h - reads files of any format into a profile: the way in for every command. */
#ifndef FORMATS_LOAD_H
#define FORMATS_LOAD_H

#include "common/model/report.h"
#include "formats/format.h"
#include "formats/metrics.h"
#include "formats/perf/options.h"

/* Starts zeroed. */
struct read_options {
	const struct format *format; /* From --input-format; NULL goes by the content. */
	const struct format *home; /* For text that fits no format; NULL for folded. */
	bool stays_home; /* Reads all as `home`, and refuses what is clearly something else. */
	bool one_count; /* No folded file is taken for differential. */
	bool compat;
	const char *metric; /* NULL for the default. */
	bool by_thread;
	const char *states; /* Of the threads to keep from a dump, with commas between; or NULL. */
	unsigned threads;
	struct time_range time;
	struct perf_options perf;
	struct bpftrace_options {
		const char *map; /* NULL to choose one. Its '@' is optional. */
		bool strip_offsets;
	} bpftrace;
};

/* For a format's row. */
#define FORMAT_OPTIONS(member)                               \
	.options_at = offsetof(struct read_options, member), \
	.options_size = sizeof(((struct read_options *)0)->member)

cli_parser load_parse_format;

/* clang-format off */
#define THREADS_OPTION(options)                                                                    \
	CLI_UNSIGNED("threads", "N", &(options)->threads,                                          \
		     "use at most N threads (default: one for each CPU)")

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
	CLI_STRING("state", "LIST", &(options)->states, "keep a dump's threads in these states"),  \
	CLI_CUSTOM("input-format", "NAME", load_parse_format, &(options)->format,                  \
		   "read the input as this, whatever it looks like"),                              \
	CLI_HEADING("Input from perf", .brief = true),                                             \
	PERF_FRAME_OPTIONS(&(options)->perf, false),                                               \
	PERF_SAMPLE_OPTIONS(&(options)->perf, false),                                              \
	CLI_HEADING("Input from bpftrace", .brief = true),                                         \
	BPFTRACE_OPTIONS(options)
/* clang-format on */

/* Both fill a new profile and seal it. Files of several formats are summed.
 * The report is worth printing after a failure too. */
bool load_files(struct profile *profile, const struct read_options *options,
		struct cli_operands files, struct report *report, struct error *error);
bool load_input(struct profile *profile, const struct read_options *options, struct input *in,
		struct report *report, struct error *error);

/* The same for a differential profile, of the files before and the files after. */
bool load_sides(struct profile *profile, const struct read_options *options,
		const struct cli_operands sides[2], struct report *report, struct error *error);

/* What a format's functions get. */
struct load {
	const struct read_options *options;
	struct profile *profile;
	struct report *report;
	void *state;
	struct span head; /* The input's, as a parser of lines will see it: without colour codes. */
	enum { SIDE_ONLY, SIDE_BEFORE, SIDE_AFTER } side; /* Only the folded reader heeds it. */
	struct metrics metrics; /* If the reader adds any, one is chosen after `finish`. */
	bool has_threads; /* The stacks are rooted as --by-thread asks. */
	bool has_states; /* The input told states, for --state to choose among. */
	uint64_t chunks; /* How many the earlier inputs had: see chunk_position(). */

	/* Private. */
	const struct format *format, *lookalike;
	struct profile *sum;
	unsigned wants; /* What the caller set. */
	struct time_range time; /* What is left to do once the format has finished. */
	uint64_t skipped, formats_read;
};

/* For a reader that applies --time as it goes, before it adds anything. For any other, the
 * samples are logged and sifted afterwards. */
struct time_range load_take_time(struct load *load);

/* For a format of lines: chunks_read(). With `in_order` there is one parser. */
bool load_text(struct load *load, struct input *in, const struct chunk_reader *reader,
	       void *context, bool in_order, struct error *error);

/* The same for one parser, which gets the chunks in turn, each of whole lines. */
bool load_lines(struct load *load, struct input *in, void (*parse)(void *parser, struct chunk *),
		void *parser, struct error *error);

/* Each fails: for an input that is in another format, and for text that held no stack. */
bool load_refuse(const struct input *in, const struct format *format, struct error *error);
bool load_found_nothing(struct load *load, struct error *error);

#endif
