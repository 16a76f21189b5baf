/* json.h - reads the maps in the output of `bpftrace -f json`. A map is one line of any length, so
 * it is streamed, and must be read in order. The context is a struct capture. */
#ifndef FORMATS_BPFTRACE_JSON_H
#define FORMATS_BPFTRACE_JSON_H

#include "common/io/chunks.h"

extern const struct chunk_reader json_reader;

#endif
