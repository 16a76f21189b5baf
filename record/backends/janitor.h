/* janitor.h - a process that outlives record just long enough to end the tracer and remove the
 * probes and node's logs, so that even SIGKILL leaves none of them behind. */
#ifndef RECORD_BACKENDS_JANITOR_H
#define RECORD_BACKENDS_JANITOR_H

#include <sys/types.h>

#include "record/system/command.h"

#define JANITOR_NAME "record-janitor"

struct janitor {
	pid_t pid; /* It leads a process group, and passes the terminal's signals on as SIGINT. */
	int lifeline;
};

/* Start it before adding the probes. After a failure there is nothing to end. */
bool janitor_start(struct janitor *janitor, const struct command_line *uprobes,
		   struct error *error);

void janitor_guard(const struct janitor *janitor, pid_t tracer);

/* Returns when all is clean. */
void janitor_end(struct janitor *janitor);

#endif
