/* text.h - finds the thread dumps in a text, which may be a log with much else in it.
 *
 * A thread starts at its heading. It lasts until the next one, or until a blank line is followed
 * by a foreign one that is not indented. Whatever stands before the heading on its line is the
 * log's prefix (logs/prefix.h). Each prefix has its own dump, so the lines of several
 * programs may be mixed. Foreign lines that look like a thread or a frame are reported. */
#ifndef FORMATS_DUMPS_TEXT_H
#define FORMATS_DUMPS_TEXT_H

#include "formats/dumps/dump.h"

enum dump_line {
	DUMP_FOREIGN, /* No part of a dump. */
	DUMP_READ,
	DUMP_UNFINISHED, /* Read, but no dump ends with it. */
	DUMP_ASIDE, /* It ends the thread, and the frames after it are known to be of no use. */
	DUMP_BROKEN, /* It starts as a frame does, but is none. */
};

struct dump_text {
	struct dump dump;
	bool has_prefix; /* Something stands before what read_heading() is given. */

	/* For the dialect to keep its state in. */
	struct buffer scratch;
	uint64_t awaited; /* Not 0 while a dump has promised more than it has given. */
	bool has_banner;

	/* Set by the dialect. */
	bool is_cut; /* A dump breaks off before the text does. */
	bool name_may_go_on; /* Nothing in this line shows that its function's name is whole. */
};

struct dump_dialect {
	/* Is tried at each word of a foreign line, since a prefix may stand before a heading. */
	enum dump_line (*read_heading)(struct dump_text *text, struct span line);
	/* Gets the lines within a thread, with their indent. None is blank. */
	enum dump_line (*read_line)(struct dump_text *text, struct span line);
	const char *marks[5]; /* Every dump has one of these. A NULL follows them. */
};

enum fit dump_text_probe(const struct dump_dialect *dialect, struct span head);
bool dump_text_read(const struct dump_dialect *dialect, struct load *load, struct input *in,
		    struct error *error);

/* Defines the row NAME_format, for a struct dump_dialect NAME. */
#define DUMP_TEXT_FORMAT(name, ...)                                                     \
	static enum fit probe(struct span head)                                         \
	{                                                                               \
		return dump_text_probe(&(name), head);                                  \
	}                                                                               \
	static bool read_file(struct load *load, struct input *in, struct error *error) \
	{                                                                               \
		return dump_text_read(&(name), load, in, error);                        \
	}                                                                               \
	const struct format name##_format = { DUMP_FORMAT,	    .probe = probe,     \
					      .read = read_file,    .is_in_logs = true, \
					      .is_divisible = true, __VA_ARGS__ }

#endif
