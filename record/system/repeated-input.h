/* repeated-input.h - gives every run of --repeat the same standard input.
 * A file is wound back. What comes through a pipe or a socket is saved as the command reads it, so
 * an input that never ends holds nothing up, and one that the command ignores is left unread. */
#ifndef RECORD_SYSTEM_REPEATED_INPUT_H
#define RECORD_SYSTEM_REPEATED_INPUT_H

#include <sys/types.h>

#include "common/base/error.h"

struct repeated_input {
	off_t start; /* In a file; else -1. */
	int stream,
		saved; /* The real stdin, and what has been read of it; -1 unless it is a stream. */
	pid_t feeder;
};

bool repeated_input_open(struct repeated_input *input, struct error *error);
void repeated_input_close(struct repeated_input *input);

/* Call these round each run. Between them, this process's stdin is the run's. */
bool repeated_input_begin(struct repeated_input *input, struct error *error);
bool repeated_input_end(struct repeated_input *input, struct error *error);

#endif
