/* cgroup.h - a control group, with those below it, as a target. */
#ifndef RECORD_TARGET_CGROUP_H
#define RECORD_TARGET_CGROUP_H

#include "record/system/pids.h"

/* Takes the group's folder, or its name as /proc/PID/cgroup gives it. Returns the folder, which is
 * to be freed, or NULL. */
char *cgroup_find(const char *name, struct error *error);

void cgroup_add_processes(const char *folder, struct pids *pids);

#endif
