/* site-namer.h - gives a site the frames that the text of `perf script` would have led to. */
#ifndef FORMATS_PERF_DATA_SITE_NAMER_H
#define FORMATS_PERF_DATA_SITE_NAMER_H

#include "common/model/path.h"
#include "common/symbols/process/objects.h"
#include "common/tables/intern.h"
#include "formats/perf/naming/frames.h"
#include "formats/perf/naming/late-names.h"

/* Set `frames` and zero the rest. It belongs to one thread, and must last while any thread uses
 * the sites: it holds the frames of those that it has named. */
struct site_namer {
	struct frame_namer frames;
	struct frame_counts counts;
	bool counts_leaves; /* Only one frame of each stack is counted, so that shares are self
			       weights. */
	bool awaits_names; /* Those that come late will still be in time. */
	struct intern lists; /* Each is a count and so many ids. Few, they stay in the cache. */
	LIST_OF(struct awaited_site {
		struct code_site *site;
		bool java;
	}) awaited;
	struct path found;
	struct buffer symbol;

	/* Of the site in hand, as far as the profile wants them. */
	struct source_calls calls;
	size_t calls_named;
	const struct segment *mapping;
	uint64_t linked_address;
};

/* Whether one is of a function in the profile's close-up, and may stand for all its addresses. */
bool site_namer_needs_addresses(struct site_namer *namer, struct code_site *const *sites,
				size_t count, bool java);

/* Adds the sites' frames to a path that has its leaf first. */
void site_namer_add(struct site_namer *namer, struct code_site *const *sites, size_t count,
		    bool java, struct path *path);

/* Adds a frame that is of no site, such as `[truncated]`. */
void site_namer_add_mark(struct site_namer *namer, const char *mark, struct path *path);

/* At the end of a live recording: names the JIT's code that had none when it was met. */
void site_namer_look_again(struct site_namer *namer, struct late_names *names);

void site_namer_release(struct site_namer *namer);

#endif
