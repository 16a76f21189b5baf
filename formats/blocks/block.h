/* block.h - what SystemTap, DTrace and bcc have in common: a block of frames, one to a line and
 * leaf first, closed by a line with the count. A struct block belongs to one parser (chunks.h). */
#ifndef FORMATS_BLOCKS_BLOCK_H
#define FORMATS_BLOCKS_BLOCK_H

#include "common/model/tally.h"
#include "formats/shared/frame-memo.h"
#include "formats/shared/line-frames.h"
#include "formats/shared/reading.h"

extern const struct format blocks_format;

struct block {
	struct profile *profile;
	struct tally *tally;
	uint32_t metric;
	bool compat;
	struct path path; /* The frames so far, leaf first. */
	struct line_frames line; /* Where the parser puts the frames of the line in hand. */
	struct frame_memo frames; /* From a raw line to its name. */
	size_t first_line;

	/* Private. */
	struct memo sentences; /* As `frames`, but off the fast path. */
	size_t sentence_count;
	bool in_log;
};

void block_open(struct block *block, const struct load *load);
void block_close(struct block *block);

/* Whether the text, without its indent, is a count. A negative one is too. */
bool block_is_count(struct span text);

/* The line after this one, which lies in the chunk; empty at the chunk's end. */
struct span block_line_after(const struct chunk *chunk, struct span line);

/* Whether a line that reads as a count is a frame, such as a pid or an address that was cut short:
 * it is unindented, and the next line is an indented count. No cut may fall between the two. */
bool block_number_is_frame(struct span line, struct span next);

/* What a cut assumes to follow the last line that it sees, so that it never parts such a pair. */
#define BLOCK_UNSEEN_LINE SPAN("                0")

/* Whether a file's first bytes hold a block: a count alone, after what could be a frame. */
bool block_is_in(struct span head);

/* Passes over a title at the top of a file. With `any_banner`, that is also whatever stands
 * there unindented, with a blank line and no count after it. */
void block_skip_title(struct chunk *chunk, bool any_banner);

static inline void block_add(struct block *block, const struct chunk *chunk, uint32_t name)
{
	if (block->path.depth == 0)
		block->first_line = chunk->lines.number;
	path_push(&block->path, name);
}

/* The fast path: adds the frames of the next lines, as far as they have been met before. Then
 * yields the line after those, whose key is block->frames.missed. */
static inline bool block_next_unknown(struct block *block, struct chunk *chunk, struct span *line)
{
	if (block->path.depth == 0)
		block->first_line = chunk->lines.number + 1;
	frame_memo_take(&block->frames, 0, &block->path);
	return lines_next(&chunk->lines, line);
}

/* Adds the frames of block->line, and empties it. `line`, unless NULL, is the key of one that
 * the memo has just missed, and will know from now on. */
void block_add_name(struct block *block, const struct chunk *chunk, const struct fingerprint *line);

/* Adds the frames of a line, which comes without its indent. */
typedef void block_namer(struct span text, struct line_frames *frames);

/* Adds a line as a frame, unless it gets no name or is part of a long log. `key` is as above. */
void block_add_line(struct block *block, struct chunk *chunk, struct span line,
		    const struct fingerprint *key, block_namer *namer);

/* Each ends the block. The second takes what block_is_count() accepts. */
void block_weigh(struct block *block, struct chunk *chunk, weight_t weight);
void block_count(struct block *block, struct chunk *chunk, struct span count);

/* Ends a block that got no count, and reports its frames, if it has any. */
void block_drop(struct block *block, struct chunk *chunk);

/* Call it after a chunk's last line. */
void block_end_chunk(struct block *block, struct chunk *chunk);

#endif
