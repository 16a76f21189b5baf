/* format.h - tells from its first bytes what an input is, so that a wrong one can be named. */
#ifndef FORMATS_FORMAT_H
#define FORMATS_FORMAT_H

#include "common/io/input.h"

/* Bits, so that a reader can list those it refuses. */
enum format {
	FORMAT_UNKNOWN = 0,
	FORMAT_FOLDED = 1 << 0,
	FORMAT_PERF = 1 << 1,
	FORMAT_BPFTRACE = 1 << 2,
	FORMAT_STAP = 1 << 3,
	FORMAT_BLOCKS = 1 << 4, /* Frames closed by a count: DTrace, bcc. */
	FORMAT_DRAWING = 1 << 5,
};

enum format format_guess(struct span head);

/* Completes "this looks like ...", and names the tool to use. NULL for FORMAT_UNKNOWN. */
const char *format_advice(enum format format);

/* Fails, naming the likely cause and its cure, for an input that is not lines of text. */
bool format_check_text(const struct input *in, struct error *error);

#endif
