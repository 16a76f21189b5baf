/* proc-maps.h - a process's mappings, as /proc/PID/maps lists them. */
#ifndef RECORD_TASKS_PROC_MAPS_H
#define RECORD_TASKS_PROC_MAPS_H

#include <sys/types.h>

#include "common/base/span.h"

struct proc_mapping {
	uint64_t start, end, offset;
	struct span path; /* As the process sees it. Not every path is a file's: "[vdso]". */
};

/* Takes lines off *rest up to the next executable mapping. False at the end. */
bool proc_maps_next(struct span *rest, struct proc_mapping *mapping);

bool proc_mapping_is_file(const struct proc_mapping *mapping);

/* A path by which we can open the mapped file, even if it is deleted or in the container of
 * process `pid`. Free it. */
char *proc_mapping_locate(const struct proc_mapping *mapping, pid_t pid);

#endif
