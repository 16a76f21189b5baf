/* rescue.h - puts a terminal back as it was, should a signal or die() end the process. The signal
 * then still ends it, so that a shell sees the usual status. */
#ifndef FLAMEGRAPH_TERMINAL_RESCUE_H
#define FLAMEGRAPH_TERMINAL_RESCUE_H

#include "common/base/span.h"

/* Call it before the terminal's modes are changed. */
void rescue_start(int tty);

/* What to write to it as well. The bytes must stay until rescue_end(). */
void rescue_set_farewell(struct span farewell);

void rescue_end(void);

#endif
