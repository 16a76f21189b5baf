/* files.h - opens the files that a recording names. Those paths are not to be trusted: one may
 * lead to a device that acts when opened, or to a pipe that never ends. */
#ifndef COMMON_SYMBOLS_FILES_H
#define COMMON_SYMBOLS_FILES_H

#include "common/base/buffer.h"

/* Returns a descriptor for reading, or -1. */
int regular_file_open(const char *path);

/* Adds the whole of a regular file to `contents`. */
bool regular_file_read(const char *path, struct buffer *contents);

#endif
