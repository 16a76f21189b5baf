/* runtime.h - what it takes to see the functions of a program in Java, JavaScript, Python or .NET:
 * the runtime's own profiler, or a setting that makes it name its code for perf. */
#ifndef RECORD_SOURCES_RUNTIMES_RUNTIME_H
#define RECORD_SOURCES_RUNTIMES_RUNTIME_H

#include "record/sources/backend.h"

/* Settles target->runtime and a command's environment, before the command is prepared.
 * Returns the runtime's own back end, or NULL where a tracer is to record. */
const struct backend *runtime_prepare(struct target *target, const struct record_options *options);

/* Whether runtime_prepare() has asked the command for perf maps. */
bool runtime_writes_maps(const struct target *target);

/* For --check: adds how the runtime's functions would be named here, or what stands in the way. */
void runtime_describe(enum runtime runtime, struct buffer *out);

/* As --runtime takes it. */
const char *runtime_name(enum runtime runtime);

#endif
