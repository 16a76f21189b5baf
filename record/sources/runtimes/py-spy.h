/* py-spy.h - the back end for Python: py-spy, which reads the interpreter's stacks from outside. */
#ifndef RECORD_SOURCES_RUNTIMES_PY_SPY_H
#define RECORD_SOURCES_RUNTIMES_PY_SPY_H

#include "record/sources/backend.h"

extern const struct backend py_spy_backend;

/* Whether py-spy works here, and whether it also takes this target. The error is the cure. */
bool py_spy_is_usable(struct error *error);
bool py_spy_can_record(const struct target *target, struct error *error);

/* Only py-spy can tell which versions of Python it reads, so it is tried: on a process, or on one
 * that is started for that. Any other failure counts as a yes, and is left to the recording. */
bool py_spy_knows(pid_t python);
bool py_spy_knows_interpreter(const char *path);

#endif
