/* report.h - what reading has to tell, as data. The command decides what of it to say.
 * It starts zeroed, and belongs to one thread at a time. */
#ifndef COMMON_MODEL_REPORT_H
#define COMMON_MODEL_REPORT_H

#include "common/base/buffer.h"
#include "common/io/chunks.h"

struct report {
	struct skip skips[SKIP_REASONS];
	struct {
		const char *tracer, *cure; /* NULL if nothing was lost. */
		uint64_t events; /* 0 if the input does not say how many. */
	} lost;
	struct {
		double share; /* Of the frames, by weight. */
		const char *cure;
	} unnamed;
	struct buffer remarks; /* What only one format has to say, each with a NUL after it. */
	bool damaged; /* The profile is what could be saved: write it, and still exit 1. */
	bool refused; /* The failure is that the input holds no stack that we can read. */
};

/* One that was made before is not added again. */
PRINTF_LIKE(2) void report_remark(struct report *report, const char *format, ...);

/* Words all of it on stderr, and frees the remarks. */
void report_print(struct report *report);

#endif
