/* recordings.h - starts a flight recording in each of the target's JVMs, and collects them. */
#ifndef RECORD_SOURCES_RUNTIMES_JAVA_RECORDINGS_H
#define RECORD_SOURCES_RUNTIMES_JAVA_RECORDINGS_H

#include "record/sources/runtimes/profiler.h"

extern const struct profiler jfr_profiler;

/* Adds the arguments with which a JVM records from its start, each after `prefix`. */
void recordings_add_arguments(struct command_line *command, const char *prefix);

/* Settles the name that this run's recordings go by. Call it before the profiler starts. */
void recordings_choose_name(void);

/* Whether a JVM that is running can be asked, and has a recorder. */
bool recordings_are_possible(pid_t pid, struct error *error);

#endif
