/* stack-line.h - takes apart one line of a stack, in any of bpftrace's stack modes. */
#ifndef FORMATS_BPFTRACE_STACK_LINE_H
#define FORMATS_BPFTRACE_STACK_LINE_H

#include "common/base/span.h"

/* `55f8c16de1a5 work+12 (/opt/app)@/src/app.c:9`, less the module. Any part may be empty. */
struct stack_line {
	struct span address; /* Only in perf mode. */
	struct span symbol;
	struct span offset; /* With its '+'. */
	struct span source; /* With its '@'. */
};

/* Takes the line with its indent. `squeezed` allows for JSON from 0.24 on, which has no spaces. */
struct stack_line stack_line_parse(struct span line, bool squeezed);

/* Whether a stack rooted here is clearly the kernel's. */
bool stack_line_is_kernel_root(const struct stack_line *frame);

#endif
