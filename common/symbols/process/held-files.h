/* held-files.h - files that were opened as soon as a process mapped them. By the time that their
 * names are wanted they may have been deleted or rebuilt, or their container may be gone.
 * Any thread may add and find. */
#ifndef COMMON_SYMBOLS_PROCESS_HELD_FILES_H
#define COMMON_SYMBOLS_PROCESS_HELD_FILES_H

#include "common/symbols/process/space.h"

/* They take at most half of the descriptors that the process may have now. */
struct held_files *held_files_new(void);
void held_files_free(struct held_files *files);

/* Opens the region's file, if it has one that is not held yet and can still be found. */
void held_files_add(struct held_files *files, const struct region *region);

/* A descriptor that lasts until the next sweep, or -1. Accepts NULL. */
int held_files_find(struct held_files *files, const struct file_identity *identity);

/* Closes those that were not added or found lately, so a deleted one can leave its disk. */
void held_files_sweep(struct held_files *files);

#endif
