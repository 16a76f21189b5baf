/* cgroup.h - a control group, with those below it, as a target. */
#ifndef RECORD_TARGET_CGROUP_H
#define RECORD_TARGET_CGROUP_H

#include "record/system/pids.h"

/* Takes the group's folder, or its name as /proc/PID/cgroup gives it. Returns the folder, which is
 * to be freed, or NULL. */
char *cgroup_find(const char *name, struct error *error);

struct cgroup {
	const char *folder;
	struct span name;
	uint64_t id; /* As samples give it. */
};

/* Visits that group and those below it; with NULL, all. */
void cgroups_visit(const char *folder, void (*visit)(void *context, const struct cgroup *),
		   void *context);

/* A visitor, for a struct pids. */
void cgroup_add_processes(void *pids, const struct cgroup *cgroup);

/* Both return 0 if it is unknown. */
uint64_t cgroup_id_at(const char *folder);
uint64_t cgroup_id_of(pid_t pid);

#endif
