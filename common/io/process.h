/* process.h - starts another program, never through a shell. */
#ifndef COMMON_IO_PROCESS_H
#define COMMON_IO_PROCESS_H

#include <sys/types.h>

#include "common/base/error.h"

struct process_setup {
	int in, out, err; /* The child's three standard descriptors. */
	bool own_group; /* Keeps the terminal's Ctrl-C from it. */
};

/* Looks argv[0] up on PATH. The child starts with default signal handling and none blocked.
 * Open other descriptors with O_CLOEXEC. On failure errno holds the cause as well. */
bool process_start(pid_t *pid, const char *const argv[], struct process_setup setup,
		   struct error *error);

/* Returns the exit status as a shell would: 128 plus the number of a fatal signal. */
int process_wait(pid_t pid);

#endif
