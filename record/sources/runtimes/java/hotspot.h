/* hotspot.h - what can be learned of a running JVM without disturbing it. */
#ifndef RECORD_SOURCES_RUNTIMES_JAVA_HOTSPOT_H
#define RECORD_SOURCES_RUNTIMES_JAVA_HOTSPOT_H

#include <sys/types.h>

#include "common/base/error.h"

/* Whether it is known to have finished starting. A request before that can make it fail. */
bool hotspot_has_started(pid_t jvm);

/* Gives a process that is only just born the time for that. */
void hotspot_await_start(pid_t jvm);

/* The first thread whose name, which the kernel cuts at 15 bytes, starts so; or 0. */
pid_t hotspot_thread(pid_t jvm, const char *name);

/* Whether SIGQUIT is sure to make it open its attach socket. Any other JVM would die of that
 * signal, or print all its threads. The error says why not. */
bool hotspot_answers_sigquit(pid_t jvm, struct error *error);

#endif
