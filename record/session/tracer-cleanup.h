/* tracer-cleanup.h - a cleanup process that ends the tracer and removes the probes, so that even
 * SIGKILL leaves neither behind. It also passes the terminal's signals on to record, as SIGINT. */
#ifndef RECORD_SESSION_TRACER_CLEANUP_H
#define RECORD_SESSION_TRACER_CLEANUP_H

#include "record/system/cleanup-process.h"
#include "record/system/command.h"

/* Start it before adding the probes. */
bool tracer_cleanup_start(struct cleanup_process *cleanup, const struct command_line *uprobes,
			  struct error *error);

void tracer_cleanup_guard(const struct cleanup_process *cleanup, pid_t tracer);

#endif
