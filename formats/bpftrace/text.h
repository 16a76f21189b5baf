/* text.h - the lines of bpftrace's default output. */
#ifndef FORMATS_BPFTRACE_TEXT_H
#define FORMATS_BPFTRACE_TEXT_H

#include "common/base/span.h"

/* `Attaching 2 probes...`, or `Attached 2 probes` from 0.24 on. */
bool text_is_banner(struct span line);

/* Whether the line opens an entry of a map. */
bool text_opens_entry(struct span line);

/* An entry as it is printed, for `record`, which knows what the keys of its own scripts hold. */
struct printed_entry {
	struct span map; /* Without its '@'. */
	struct span key; /* All its lines; empty if the map has none. */
	uint64_t value; /* A negative one wraps around. */
};

/* Takes lines off *rest up to the end of the next entry whose value is a number. */
bool text_take_entry(struct span *rest, struct printed_entry *entry);

#endif
