/* py-spy.h - the back end for Python: py-spy, which reads the interpreter's stacks from outside. */
#ifndef RECORD_SOURCES_RUNTIMES_PY_SPY_H
#define RECORD_SOURCES_RUNTIMES_PY_SPY_H

#include "record/sources/backend.h"

extern const struct backend py_spy_backend;

/* Fails, with the one cure, where py-spy cannot record the target. */
bool py_spy_can_record(const struct target *target, struct error *error);

#endif
