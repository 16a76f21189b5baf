/* waits.h - a JVM's waits, with those that outlast the recording, as in a deadlock.
 *
 * The flight recorder tells of a wait only when it ends. So it is also made to dump all threads as
 * it stops, and one that waits there has done so since the latest event that it caused. */
#ifndef RECORD_SOURCES_RUNTIMES_JAVA_WAITS_H
#define RECORD_SOURCES_RUNTIMES_JAVA_WAITS_H

#include "record/sources/backend.h"

/* As profiler_load(), in microseconds. */
bool waits_load(const struct plan *plan, struct outcome *outcome, struct view *view,
		struct error *error);

#endif
