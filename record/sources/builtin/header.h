/* header.h - the start of a perf.data in the pipe layout, which says how to read the records. */
#ifndef RECORD_SOURCES_BUILTIN_HEADER_H
#define RECORD_SOURCES_BUILTIN_HEADER_H

#include "record/sources/builtin/event-table.h"

/* All that follows the notes. The table must have its ids. */
void header_add(struct buffer *out, const struct event_table *table);

#endif
