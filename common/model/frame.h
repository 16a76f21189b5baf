/* frame.h - one call in a stack, as a reader describes it. */
#ifndef COMMON_MODEL_FRAME_H
#define COMMON_MODEL_FRAME_H

#include "common/base/buffer.h"

enum frame_kind { FRAME_PLAIN, FRAME_KERNEL, FRAME_JIT, FRAME_INLINED, FRAME_OFF_CPU, FRAME_WAKER };

enum { SEGMENT_HAS_FUNCTIONS = 0x1, SEGMENT_HAS_LINES = 0xF };

/* A part of a module that was loaded at an address, as pprof describes a mapping. */
struct segment {
	struct span build_id;
	struct span path; /* Of the file, if its frames' module is only a short name. */
	uint64_t start, limit, offset;
	uint64_t resolved; /* A bit each for functions, files, lines and inlined calls. */
	uint64_t rank; /* Among the mappings of its process, where the program itself is first. */
};

enum {
	FRAME_HAS_NO_FUNCTION =
		1 << 0, /* The input has only an address, and we made up the name. */
	FRAME_IS_NAMELESS = 1 << 1, /* Likewise, but it has a function. */
	FRAME_IS_SHARED = 1 << 2, /* The linker gave several functions this code. */
};

/* What the input does not tell stays zeroed. It has no padding, so it can be hashed. */
struct frame {
	struct span name;
	enum frame_kind kind;

	/* Kept under WANTS_PLACES (profile.h). */
	unsigned line;
	struct span module, file;

	/* Kept under WANTS_ADDRESSES. */
	uint64_t address;
	const struct segment *mapping; /* From profile_add_mapping(). */
	struct span symbol; /* The linker's name for the function. */
	unsigned first_line, column;
	uint64_t flags;
};

/* A title is a frame's name with the mark of its kind, as in `read_[k]`. */
void frame_add_title(struct buffer *title, struct frame frame);

/* Takes the mark off a title, if it has one, and says which it was. */
enum frame_kind frame_strip_mark(struct span *title);

#endif
