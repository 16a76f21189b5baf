/* jfr.h - the back end for Java: the JVM's own flight recorder, which needs no flag, no restart
 * and no privilege.
 *
 * A command that is java itself starts it by arguments. Every other JVM is asked once it runs. The
 * environment cannot carry the request: any JVM may inherit that, also one that has no recorder or
 * that starts after the recording, and such a JVM would refuse to start. */
#ifndef RECORD_SOURCES_RUNTIMES_JAVA_JFR_H
#define RECORD_SOURCES_RUNTIMES_JAVA_JFR_H

#include "record/sources/backend.h"

/* For JAVA_TOOL_OPTIONS, and harmless to any JVM. Without them it blames the time of an inlined
 * method on the nearest safepoint. */
#define JFR_TOOL_OPTIONS "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints"

extern const struct backend jfr_backend;

bool jfr_has_mode(const struct mode *mode);

/* Asks running JVMs whether they can record, or gives a command its arguments. Fails, with the
 * cause, where the target cannot be recorded so. */
bool jfr_prepare(struct target *target, const struct record_options *options, struct error *error);

#endif
