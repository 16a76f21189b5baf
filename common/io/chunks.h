/* chunks.h - parses a text on all cores, from a pipe as from a file.
 *
 * A format supplies two things: where its text may be cut, and how to parse the whole records
 * between two cuts. Threads, line numbers, limits and messages are handled here. Terminal colour
 * codes are gone from the text that a parser sees.
 *
 * Tests set FLAMEKIT_CHUNK_SIZE to a few bytes, to bring about cuts and threads on a small input.
 */
#ifndef COMMON_IO_CHUNKS_H
#define COMMON_IO_CHUNKS_H

#include "common/base/error.h"
#include "common/io/input.h"
#include "common/io/lines.h"

#define SKIP_REASONS 16
#define CHUNK_LINE_BITS 36 /* Of a chunk_position(). */

/* Lines that were left out for one reason. A list of these has SKIP_REASONS, and starts zeroed. */
struct skip {
	const char *reason; /* A literal that completes "skipped 3 lines ...". */
	uint64_t count;
	const char *file; /* Where the first one is. */
	uint64_t line;
};

struct chunk {
	struct lines lines; /* Walk them to the end, unless you fail. */
	uint64_t index; /* Rises through the input, and on through later files. */
	bool first; /* It holds the start of its file. */
	bool last; /* Of its file. It may be empty. */
	bool paused; /* The same parser gets the rest in its next call, where line numbers go on. */

	/* Private. */
	struct skip skips[SKIP_REASONS];
	const char *failure;
	size_t failure_line;
};

struct chunk_reader {
	/* Given a piece from anywhere in the text, returns a late offset at which a record surely
	 * starts, or 0 if it sees none. lines_previous() helps. Threads call it at once. */
	size_t (*cut)(void *context, struct span piece);

	/* Optional, for a piece with no cut: a late start of a line at which the parser can be
	 * paused, or 0. Without it, all the text between two cuts is held in memory. */
	size_t (*pause)(void *context, struct span piece);

	/* Each thread has a parser of this size, which is zeroed, opened, and in the end closed.
	 * These calls never overlap each other. With a size of 0, the context is the parser. */
	size_t parser_size;
	void (*open)(void *parser, void *context);
	void (*close)(void *parser);

	/* The text is gone after the call. */
	void (*parse)(void *parser, struct chunk *chunk);
};

/* What the files of one command have in common. */
struct chunk_series {
	unsigned threads; /* As for workers_count(). With 1, a parser sees the chunks in turn. */
	uint64_t *chunks; /* Counts those of all files. */
	struct skip *skips;
};

bool chunks_read(struct chunk_series series, struct input *in, const struct chunk_reader *reader,
		 void *context, struct error *error);

/* The cut for a format of one record to a line. */
size_t chunks_cut_at_line(void *context, struct span piece);

/* Orders the current line among all lines of all files, whichever thread reads them. */
static inline uint64_t chunk_position(const struct chunk *chunk)
{
	return (chunk->index << CHUNK_LINE_BITS) + chunk->lines.number;
}

/* Notes that `count` lines were left out, from `line` on (a value of chunk->lines.number).
 * The reason is a literal that completes "skipped 3 lines ...". */
void chunk_skip_from(struct chunk *chunk, size_t line, size_t count, const char *reason);

static inline void chunk_skip(struct chunk *chunk, const char *reason)
{
	chunk_skip_from(chunk, chunk->lines.number, 1, reason);
}

/* Ends the reading with an error at the current line. `cause` must outlive the parser. */
void chunk_fail(struct chunk *chunk, const char *cause);

#endif
