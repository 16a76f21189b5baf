/* excerpts.h - --source: the sampled functions' lines, as JSON for viewer/page/source.js.
 *
 *	[[NAME, FILE, TROUBLE, [[NUMBER, TEXT], ...]], ...]
 *
 * NAME and FILE are those of the function's sites. TROUBLE is "", or why it has no lines. */
#ifndef FLAMEGRAPH_HTML_EXCERPTS_H
#define FLAMEGRAPH_HTML_EXCERPTS_H

#include "flamegraph/options.h"

/* Adds a script element, and says on stderr which files its text is from. */
void excerpts_add(struct buffer *out, const struct view *view,
		  const struct source_options *options);

#endif
