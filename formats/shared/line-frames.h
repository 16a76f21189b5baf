/* line-frames.h - builds the one location that stands for all the frames on a line of input, so
 * that a memo can keep the line as a single id. */
#ifndef FORMATS_SHARED_LINE_FRAMES_H
#define FORMATS_SHARED_LINE_FRAMES_H

#include "common/model/profile.h"

struct line_frames {
	struct profile *profile;
	uint32_t location; /* Start it at NO_LOCATION. */
};

/* Adds the callee of those so far. A first one that has no name is left out. */
static inline void line_frames_add(struct line_frames *frames, struct frame frame)
{
	if (frame.name.len || frame.kind || frames->location != NO_LOCATION)
		frames->location = profile_add_inlined(frames->profile, frames->location, frame);
}

static inline void line_frames_add_name(struct line_frames *frames, struct span name)
{
	line_frames_add(frames, (struct frame){ .name = name });
}

/* For --compat: Perl lets a ';' through, where it parts frames. */
static inline void line_frames_add_as_perl(struct line_frames *frames, struct span text)
{
	for (bool more = true; more;) {
		more = span_has(text, ';');
		frames->location =
			profile_add_inlined(frames->profile, frames->location,
					    (struct frame){ .name = span_split(&text, ';') });
	}
}

/* Returns the location, or with no frame that of the empty name, and starts afresh. */
static inline uint32_t line_frames_take(struct line_frames *frames)
{
	uint32_t location = frames->location;

	frames->location = NO_LOCATION;
	return location != NO_LOCATION ? location : profile_name(frames->profile, SPAN(""));
}

#endif
