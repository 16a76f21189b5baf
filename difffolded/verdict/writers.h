/* writers.h - a verdict for a log or a pull request, or as JSON. Names stay text in each. */
#ifndef DIFFFOLDED_VERDICT_WRITERS_H
#define DIFFFOLDED_VERDICT_WRITERS_H

#include "difffolded/verdict/verdict.h"

typedef void verdict_writer(struct buffer *out, const struct verdict *verdict);

verdict_writer verdict_write_text, verdict_write_markdown, verdict_write_json;

/* NULL if there is none. */
static inline verdict_writer *verdict_writer_named(const char *name)
{
	return strcmp(name, "text") == 0     ? verdict_write_text :
	       strcmp(name, "markdown") == 0 ? verdict_write_markdown :
	       strcmp(name, "json") == 0     ? verdict_write_json :
					       NULL;
}

#endif
