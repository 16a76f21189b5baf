/* waits.h - a JVM's waits, with those that began before the recording or outlast it.
 *
 * The flight recorder times only the waits that lie within a recording, and so misses a deadlock.
 * It is therefore made to dump all threads as it starts and stops. One that waits in the first dump
 * does so until its first event, and one that waits in the last has done so since its last. So too
 * for one in a native call, such as a read from a silent peer, if its CPU time shows it idle. */
#ifndef RECORD_SOURCES_RUNTIMES_JAVA_WAITS_H
#define RECORD_SOURCES_RUNTIMES_JAVA_WAITS_H

#include "record/sources/backend.h"

/* As profiler_load(), in microseconds. */
bool waits_load(const struct plan *plan, struct outcome *outcome, struct view *view,
		struct error *error);

#endif
