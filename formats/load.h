/* load.h - reads files of any format into a profile: the way in for every command. */
#ifndef FORMATS_LOAD_H
#define FORMATS_LOAD_H

#include "common/model/report.h"
#include "formats/choice.h"
#include "formats/format.h"
#include "formats/perf/options.h"

/* Starts zeroed. */
struct read_options {
	const struct format *format; /* From --input-format; NULL goes by the content. */
	const struct format *home; /* For text that fits no format; NULL for folded. */
	bool stays_home; /* Reads all as `home`, and refuses what is clearly something else. */
	bool one_count; /* No folded file is taken for differential. */
	bool compat;
	const char *metric; /* NULL for the default. */
	struct choice_options choice;
	bool by_thread;
	const char *states; /* Of the threads to keep, with commas between; or NULL. */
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
 * even after a failure. The report is worth printing then too. Files of any formats are summed. */
bool load_files(struct view *view, struct profile *profile, const struct read_options *options,
		struct cli_operands files, struct report *report, struct error *error);
bool load_input(struct view *view, struct profile *profile, const struct read_options *options,
		struct input *in, struct report *report, struct error *error);

/* A difference, of the files before and the files after. With `as_runs`, each file has metrics of
 * its own, whose `run` counts the files from 0. */
bool load_sides(struct view *view, struct profile *profile, const struct read_options *options,
		const struct cli_operands sides[2], bool as_runs, struct report *report,
		struct error *error);

/* What a format's functions get. */
struct load {
	const struct read_options *options;
	struct profile *profile;
	struct report *report;
	struct metrics metrics;
	uint32_t metric; /* For a reader that offers none. It has no name, and at first no unit. */
	void *state;
	struct span head; /* The input's, as a parser of lines will see it: without colour codes. */
	enum load_side { SIDE_ONLY, SIDE_BEFORE, SIDE_AFTER } side;
	bool as_runs; /* See load_sides(). */
	uint64_t chunks; /* How many the earlier inputs had: see chunk_position(). */
	const struct format *format;
	const struct format
		*lookalike; /* What the latest input looked like, whatever it is read as. */

	/* For `finish`. */
	struct view *view;
	bool has_stacks; /* Some of the inputs that share the state had. */
	bool is_differential; /* For it to set, if they hold both sides of a difference. */

	/* Private. */
	LIST_OF(struct load_part) parts;
	struct load_part *part;
	unsigned wants; /* What the caller and the options need, --time aside. */
};

/* The same in steps, for a caller that has other inputs than files. Between the first and the last,
 * load_read() has `read` add one input, as if it were the format's own. */
void load_begin(struct load *load, struct profile *profile, const struct read_options *options,
		struct report *report);
bool load_read(struct load *load, const struct format *format, const char *name,
	       bool (*read)(struct load *load, void *context, struct error *error), void *context,
	       struct error *error);
bool load_end(struct load *load, bool ok, struct view *view, struct error *error);

/* Gives load->metric a unit, for the input in hand. */
void load_set_unit(struct load *load, const char *unit);

/* In `finish`: whether a stack is of the inputs that share the state, or of their twins on the
 * other side. */
bool load_owns(const struct load *load, const struct stack *stack);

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
