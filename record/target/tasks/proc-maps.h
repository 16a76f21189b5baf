/* proc-maps.h - a process's mappings, as /proc/PID/maps lists them. */
#ifndef RECORD_TARGET_TASKS_PROC_MAPS_H
#define RECORD_TARGET_TASKS_PROC_MAPS_H

#include <sys/types.h>

#include "common/symbols/process/space.h"

/* Takes lines off *rest up to the next executable mapping. False at the end. */
bool proc_maps_next(struct span *rest, struct region *region);
bool proc_maps_next_any(struct span *rest, struct region *region); /* Data too. */

/* A path by which we can open the mapped file, even if it is deleted or in the container of
 * process `pid`. Free it. It is NULL for what is no file. */
char *proc_mapping_locate(const struct region *region, pid_t pid);

#endif
