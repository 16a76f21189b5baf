/* inline.h - for --inline: the calls that the compiler folded into a frame, as the debug
 * information of its binary tells. Threads share one inliner, so that a binary is read once. */
#ifndef FORMATS_PERF_NAMING_INLINE_H
#define FORMATS_PERF_NAMING_INLINE_H

#include "common/model/report.h"
#include "formats/perf/options.h"
#include "formats/perf/sample.h"

/* The strings live as long as the inliner. */
struct inline_call {
	const char *function; /* Not demangled. */
	const char *file; /* NULL if unknown. */
	unsigned line;
};

/* The innermost first. Starts zeroed; free the items. */
struct inline_calls {
	struct inline_call *items;
	size_t count, capacity;
};

/* Needs binary_supported(). */
struct inliner *inliner_new(const struct perf_options *options);
void inliner_free(struct inliner *inliner); /* Accepts NULL. */

/* Fails where nothing is known, also for a binary whose symbols no longer fit the frame. */
bool inliner_expand(struct inliner *inliner, const struct perf_frame *frame,
		    struct inline_calls *calls);

/* Tells of the binaries that had no debug information. */
void inliner_report(const struct inliner *inliner, struct report *report);

#endif
