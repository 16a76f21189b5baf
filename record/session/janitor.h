/* janitor.h - a survivor that ends the tracer and removes the probes, so that even SIGKILL leaves
 * neither behind. It also passes the terminal's signals on to record, as SIGINT. */
#ifndef RECORD_SESSION_JANITOR_H
#define RECORD_SESSION_JANITOR_H

#include "record/system/command.h"
#include "record/system/survivor.h"

#define JANITOR_NAME "record-janitor"

/* Start it before adding the probes. */
bool janitor_start(struct survivor *janitor, const struct command_line *uprobes,
		   struct error *error);

void janitor_guard(const struct survivor *janitor, pid_t tracer);

#endif
