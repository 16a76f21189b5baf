/* held-files.h - files that were opened as soon as a process mapped them. By the time that their
 * names are wanted they may have been deleted or rebuilt, or their container may be gone.
 * Any thread may add and find. */
#ifndef COMMON_SYMBOLS_PROCESS_HELD_FILES_H
#define COMMON_SYMBOLS_PROCESS_HELD_FILES_H

#include "common/symbols/process/space.h"

/* They take at most half of the descriptors that the process may have now. */
struct held_files *held_files_new(void);
void held_files_free(struct held_files *files);

/* Opens the region's file, if it has one that is not held yet and can still be found. Returns the
 * stamp that it has now, or 0. */
uint32_t held_files_add(struct held_files *files, const struct region *region);

/* A descriptor that lasts until the next sweep, or -1. Accepts NULL. */
int held_files_find(struct held_files *files, const struct file_identity *identity);

/* Whether it is held, and has lost its stamp since it was mapped. Accepts NULL. */
bool held_files_is_overwritten(struct held_files *files, const struct file_identity *identity);

/* How often it was seen to change. Accepts NULL. */
uint64_t held_files_changes(struct held_files *files, const struct file_identity *identity);

/* A file may still shrink between that check and a look at its bytes. From now on, what is gone
 * reads as zeroes instead of ending the process with SIGBUS. */
void held_files_survive_shrinking(void);

/* Closes those that were not added or found lately, so a deleted one can leave its disk. */
void held_files_sweep(struct held_files *files);

#endif
