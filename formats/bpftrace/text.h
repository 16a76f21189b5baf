/* text.h - reads the maps in bpftrace's default output. The context is a struct capture. */
#ifndef FORMATS_BPFTRACE_TEXT_H
#define FORMATS_BPFTRACE_TEXT_H

#include "common/io/chunks.h"

extern const struct chunk_reader text_reader;

/* `Attaching 2 probes...`, or `Attached 2 probes` from 0.24 on. */
bool text_is_banner(struct span line);

/* Whether the line opens an entry of a map. */
bool text_opens_entry(struct span line);

#endif
