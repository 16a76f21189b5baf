/* heat.h - what each line and each instruction of a view's functions weighs. A total counts
 * recursion once. It outlasts the view, but not the profile. */
#ifndef FLAMEGRAPH_SOURCE_HEAT_H
#define FLAMEGRAPH_SOURCE_HEAT_H

#include "common/tables/dict.h"
#include "flamegraph/text/functions.h"

/* A line, an instruction or a whole body. An instruction's self weight is that of the samples taken
 * at it, even if it belongs to an inlined call. */
struct spot {
	struct sum self, total;
	struct frame frame; /* Of those at it, the first by locations_compare(). */
	uint32_t location; /* The id of that frame. */
	const struct stack *counted; /* Private. The stack last added to its total. */
};

struct spots {
	struct spot **items;
	size_t count, capacity;
};

/* As much of a function as lies in one file, or in none that is known. */
struct body {
	struct spot whole;
	struct span title;
	uint32_t function; /* Its location with no place. */
	struct spots lines; /* By number. A first one of 0 stands for all that has none. */
	struct spots instructions; /* By binary and offset. */
};

struct heat {
	struct body **bodies; /* The heaviest first. */
	size_t count;
	struct dict by_file, spots; /* Private. */
};

/* `is_wanted` goes by the location of a function; NULL takes each that has a line or an address. */
struct heat heat_measure(const struct view *view, const bool *is_wanted);
void heat_release(struct heat *heat);

static inline bool body_has_lines(const struct body *body)
{
	return body->lines.items[body->lines.count - 1]->frame.line;
}

/* For a frame with a mapping: the path of its binary, and where it is in that file. */
static inline struct span frame_binary(struct frame frame)
{
	return frame.mapping->path.len ? frame.mapping->path : frame.module;
}

static inline uint64_t frame_offset(struct frame frame)
{
	return frame.address - frame.mapping->start + frame.mapping->offset;
}

#endif
