/* text.h - finds the thread dumps in a text, which may be a log with much else in it.
 *
 * A thread starts at its heading. It lasts until the next one, or until a blank line is followed
 * by a foreign one that is not indented. Whatever stands before the heading on its line is the
 * log's prefix, such as a time and a host, and is taken off the thread's other lines too. */
#ifndef FORMATS_DUMPS_TEXT_H
#define FORMATS_DUMPS_TEXT_H

#include "formats/dumps/dump.h"

enum dump_line {
	DUMP_FOREIGN, /* No part of a dump. */
	DUMP_READ,
	DUMP_UNFINISHED, /* Read, but no dump ends with it. */
	DUMP_BROKEN, /* It starts as a frame does, but is none. */
};

struct dump_text {
	struct dump dump;
	bool has_prefix; /* Something stands before what read_heading() is given. */

	/* The dialect's own. */
	struct buffer scratch;
	uint64_t awaited; /* Not 0 while a dump has promised more than it has given. */
	bool has_banner;

	bool is_cut; /* The dialect sets it for a dump that breaks off before the text does. */
};

struct dump_dialect {
	const char *mark; /* Every dump has it. */
	/* Gets a foreign line from each of its first words on, until it knows a heading. */
	enum dump_line (*read_heading)(struct dump_text *text, struct span line);
	/* Gets the lines within a thread, with their indent. None is blank. */
	enum dump_line (*read_line)(struct dump_text *text, struct span line);
};

enum fit dump_text_probe(const struct dump_dialect *dialect, struct span head);
bool dump_text_read(const struct dump_dialect *dialect, struct load *load, struct input *in,
		    struct error *error);

/* Defines the row NAME_format, for a struct dump_dialect NAME. */
#define DUMP_TEXT_FORMAT(name, ...)                                                           \
	static enum fit probe(struct span head)                                               \
	{                                                                                     \
		return dump_text_probe(&(name), head);                                        \
	}                                                                                     \
	static bool read_file(struct load *load, struct input *in, struct error *error)       \
	{                                                                                     \
		return dump_text_read(&(name), load, in, error);                              \
	}                                                                                     \
	const struct format name##_format = { DUMP_FORMAT, .probe = probe, .read = read_file, \
					      .is_in_logs = true, __VA_ARGS__ }

#endif
