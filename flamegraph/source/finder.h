/* finder.h - finds the source and the binary behind a profile's frames, and reads each once.
 *
 * A profile may come from anyone, and name any path. So a source is read only if it is a regular
 * file, and lies in the working folder or a --source-dir, or a binary on this machine names it in
 * its debug information. Links count by where they lead. */
#ifndef FLAMEGRAPH_SOURCE_FINDER_H
#define FLAMEGRAPH_SOURCE_FINDER_H

#include "common/symbols/binary.h"
#include "flamegraph/source/heat.h"

struct source_file {
	char *path; /* Where it was found, or NULL. */
	char *trouble; /* Why it has no lines, or NULL. */
	LIST_OF(struct span) lines; /* Line 1 is the first. They have no line ends. */
	struct buffer text;
};

/* Set `options` and zero the rest. What it returns lasts as long as it. */
struct finder {
	const struct source_options *options;
	struct dict files, binaries;
	struct source_calls calls;
};

/* For a body with lines. */
const struct source_file *finder_source(struct finder *finder, const struct body *body);

/* For a frame with a mapping. NULL unless the very build that ran is here. */
struct binary *finder_binary(struct finder *finder, struct frame frame);

void finder_release(struct finder *finder);

#endif
