/* runtime.h - what it takes to see the functions of a program in Java, JavaScript or Python:
 * the runtime's own profiler, or a setting that makes it name its code for perf. */
#ifndef RECORD_SOURCES_RUNTIMES_RUNTIME_H
#define RECORD_SOURCES_RUNTIMES_RUNTIME_H

#include "record/sources/backend.h"

/* Settles target->runtime and a command's environment, before the command is prepared.
 * Returns the runtime's own back end, or NULL where a tracer is to record. */
const struct backend *runtime_prepare(struct target *target, const struct record_options *options);

/* Whether runtime_prepare() has asked the command for perf maps. */
bool runtime_writes_maps(const struct target *target);

/* As --runtime takes it. */
const char *runtime_name(enum runtime runtime);

/* Whether the file is that runtime's executable. */
bool runtime_is_in(const struct code_file *file, enum runtime runtime);

/* Whether the process has mapped a file whose base name, with its '/', starts so. */
bool runtime_is_mapped(pid_t pid, const char *start);

#endif
