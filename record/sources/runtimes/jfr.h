/* jfr.h - the back end for Java: the JVM's own flight recorder, which needs no flag, no restart
 * and no privilege. A command starts it by its environment, and a running JVM by jcmd. */
#ifndef RECORD_SOURCES_RUNTIMES_JFR_H
#define RECORD_SOURCES_RUNTIMES_JFR_H

#include "record/sources/backend.h"

extern const struct backend jfr_backend;

bool jfr_has_mode(const struct mode *mode);

/* Fails, with the cause and its cure, where the target's JVMs cannot be recorded so. */
bool jfr_can_record(const struct target *target, struct error *error);

/* Adds what a command needs in JAVA_TOOL_OPTIONS. */
void jfr_add_flags(struct buffer *flags);

#endif
