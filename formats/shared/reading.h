/* reading.h - what a format's functions are given, and can ask for. */
#ifndef FORMATS_SHARED_READING_H
#define FORMATS_SHARED_READING_H

#include "common/model/report.h"
#include "formats/shared/format.h"
#include "formats/shared/metrics.h"
#include "formats/shared/options.h"

enum load_side { SIDE_ONLY, SIDE_BEFORE, SIDE_AFTER };

/* The inputs of one format on one side of a difference; with `as_runs`, each input by itself. They
 * share a state and a clock. */
struct load_part {
	const struct format *format, *lookalike;
	struct time_source id;
	struct time_extent extent; /* Before --time has cut any part. */
	enum load_side side;
	char *name; /* Of the first input. */
	void *state;
	bool has_stacks, has_skipped, has_taken_time;
};

struct load {
	const struct read_options *options;
	struct profile *profile;
	struct report *report;
	struct metrics metrics;
	uint32_t metric; /* For a reader that offers none. It has no name, and at first no unit. */
	void *state;
	struct span head; /* The input's, as a parser of lines will see it: without colour codes. */
	enum load_side side;
	bool as_runs; /* See load_sides(). */
	bool has_binaries; /* A reader looked for some, and so heeded --symfs and --inline. */
	uint64_t chunks; /* How many the earlier inputs had: see chunk_position(). */
	const struct format *format;
	const struct format *lookalike; /* What the latest input looked like. */

	/* For `finish`. */
	struct view *view;
	bool has_stacks; /* Some of the inputs that share the state had. */
	bool is_differential; /* Set it if the inputs hold both sides of a difference. */

	/* Private. */
	LIST_OF(struct load_part) parts;
	struct load_part *part;
	unsigned wants; /* What the caller and the options need, --time aside. */
};

/* Gives load->metric a unit, for the input in hand. */
void load_set_unit(struct load *load, const char *unit);

/* In `finish`: whether a stack comes from the inputs that share the state, or from the same
 * format on the other side of a difference. */
bool load_owns(const struct load *load, const struct stack *stack);

/* The range of time that is asked of the input in hand. */
static inline const struct time_range *load_time(const struct load *load)
{
	return load->side == SIDE_BEFORE ? &load->options->time_before : &load->options->time;
}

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
