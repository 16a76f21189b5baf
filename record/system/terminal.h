/* terminal.h - the line of progress, and who hears Ctrl-C. */
#ifndef RECORD_SYSTEM_TERMINAL_H
#define RECORD_SYSTEM_TERMINAL_H

#include <sys/types.h>

#include "common/base/error.h"

bool terminal_is_watching(void);

/* Replaces the line of progress. Both do nothing unless stderr is a terminal. */
PRINTF_LIKE(1) void terminal_progress(const char *format, ...);
void terminal_clear(void);

/* Ctrl-C goes to a whole pipeline, and in `record | flamegraph` would kill the reader before it
 * got the stacks. So while stdout is a pipe, the terminal is lent to another process group, which
 * `command` (or 0) joins. Returns what terminal_take_back() needs. */
int terminal_lend(pid_t group, pid_t command);
void terminal_take_back(int terminal);

/* Keeps this process, and those that it starts, off the screen: what they would print there waits
 * in a file until the release, and they read no keys. The release is harmless at any time. */
bool terminal_hold_output(struct error *error);
void terminal_release_output(void);

#endif
