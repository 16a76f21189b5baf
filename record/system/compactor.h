/* compactor.h - keeps a long capture from filling its disk.
 *
 * Copies of stacks take megabytes a second and shrink manyfold, but perf's own compression can lose
 * the last records. So once the file is large, a thread follows its writer, gzips what it finds
 * into a second file, and punches holes in the first. The writer never waits for it. */
#ifndef RECORD_SYSTEM_COMPACTOR_H
#define RECORD_SYSTEM_COMPACTOR_H

#include "common/base/error.h"

/* Takes a temporary file that another process is adding to. NULL if that cannot be compacted. */
struct compactor *compactor_start(int capture);

/* Once the writer has ended. Afterwards *capture holds all its bytes, gzipped or not.
 * Accepts NULL. */
bool compactor_finish(struct compactor *compactor, int *capture, struct error *error);

#endif
