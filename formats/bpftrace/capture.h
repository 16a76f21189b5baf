/* capture.h - what the parsers of bpftrace's output share, over all the inputs. */
#ifndef FORMATS_BPFTRACE_CAPTURE_H
#define FORMATS_BPFTRACE_CAPTURE_H

#include <stdatomic.h>

#include "formats/bpftrace/maps.h"
#include "formats/shared/reading.h"

struct capture {
	struct load *load;
	struct maps maps;

	atomic_bool attached; /* bpftrace's banner was there, so other text is the script's own. */
	atomic_bool other_text;
	atomic_uint_least64_t lost_events;
};

/* For the default output, and for that of `-f json`. There a map is one line of any length, so it
 * is streamed, and must be read in order. The context of each is a struct capture. */
extern const struct chunk_reader text_reader, json_reader;

#endif
