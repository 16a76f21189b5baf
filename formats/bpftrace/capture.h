/* capture.h - what all the parsers of one run share. */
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

#endif
