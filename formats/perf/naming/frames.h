/* frames.h - names a frame, from its address, symbol and module as perf knows them. */
#ifndef FORMATS_PERF_NAMING_FRAMES_H
#define FORMATS_PERF_NAMING_FRAMES_H

#include "common/base/buffer.h"
#include "common/model/profile.h"
#include "common/symbols/binary.h"
#include "common/tables/memo.h"
#include "formats/perf/options.h"
#include "formats/perf/sample.h"

#define FRAME_DROPPED NO_LOCATION /* Under --compat, for what Perl leaves out. */

/* Set the first three members and zero the rest. It belongs to one thread. */
struct frame_namer {
	const struct perf_options *options;
	struct profile *profile;
	struct inliner *inliner; /* NULL without --inline. */
	struct memo known;
	struct buffer name;
	uint32_t location; /* Of the frames so far. */
};

/* Whether the names in a sample of this comm are taken for Java's. */
static inline bool frames_are_java(struct span comm)
{
	return span_starts(span_trim_start(comm), "java");
}

/* Whether frames that differ only in their addresses can get different names. */
static inline bool frames_need_address(const struct perf_options *options)
{
	return options->addrs || options->inlines;
}

/* Returns a location, which stands for any inlined calls too, or FRAME_DROPPED. */
uint32_t frames_name(struct frame_namer *namer, const struct perf_frame *frame, bool java);

/* Adds the frame for a thread's name. */
void frames_add_comm(struct buffer *name, struct span comm);

void frames_release(struct frame_namer *namer);

#endif
