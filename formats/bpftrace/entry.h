/* entry.h - builds a stack from one entry of a map, for the text and the JSON reader alike.
 *
 * bpftrace prints a key as lines. Each is a frame, or the plain text around the stacks:
 *
 *	@[nginx, 812,		plain: `nginx, 812,`
 *	    sell+12		frame
 *	    main+52		frame
 *	, , 3]: 9		plain: `, , 3`
 *
 * A struct entry belongs to one parser, and serves for one entry after another. */
#ifndef FORMATS_BPFTRACE_ENTRY_H
#define FORMATS_BPFTRACE_ENTRY_H

#include "common/base/buffer.h"
#include "common/model/tally.h"
#include "formats/bpftrace/capture.h"
#include "formats/bpftrace/nesting.h"
#include "formats/shared/frame-memo.h"

struct entry {
	struct frame_memo known_frames; /* A parser of text begins it for each chunk. */

	/* Private. */
	struct capture *capture;
	bool json;
	struct tally *tally;
	struct memo known_plain;
	struct buffer name;

	struct buffer map;
	uint32_t metric;
	unsigned noted_kinds; /* What maps_note() has been told of this map. */

	enum key_kind kind;
	struct nesting nesting;
	struct path plain; /* In key order. */
	struct path frames, kernel_frames; /* In key order, and each stack leaf first. */
	size_t stack_start; /* Of the open stack, within `frames`. */
};

void entry_open(struct entry *entry, struct capture *capture, bool json);
void entry_close(struct entry *entry);

/* Starts on a key, and forgets any that was left unfinished. The name is without its '@'. */
void entry_begin(struct entry *entry, struct span map);

/* Whether a line after a key's first goes on with its plain text: it follows a stack. */
bool entry_is_plain(const struct entry *entry, struct span line);

/* `stack_follows` is false for a key's last line. */
void entry_add_plain(struct entry *entry, struct span text, bool stack_follows);

/* The fast path: adds the frames of the chunk's next lines, as far as they have been met before. */
static inline void entry_add_known(struct entry *entry)
{
	frame_memo_take(&entry->known_frames, 0, &entry->frames);
}

/* Adds any line as a frame. */
void entry_add_frame(struct entry *entry, struct span line);

static inline size_t entry_depth(const struct entry *entry)
{
	return entry->plain.depth + entry->frames.depth + entry->kernel_frames.depth;
}

/* An entry's value, or the sum of its buckets. Starts zeroed. */
struct value {
	weight_t weight;
	bool numeric, negative;
};

/* Text that is no number adds nothing. */
void value_add(struct value *value, struct span number);

/* Counts the stack, or reports at this line of the chunk why it cannot. */
void entry_end(struct entry *entry, struct chunk *chunk, size_t line, struct value value);

#endif
