/* family.h - keeps up with a command's processes, to find those that run a runtime. */
#ifndef RECORD_SOURCES_RUNTIMES_FAMILY_H
#define RECORD_SOURCES_RUNTIMES_FAMILY_H

#include "record/system/pids.h"

/* Start with the command in `members`, and the rest zero. */
struct family {
	struct pids members; /* One that leaves its parent, as a daemon does, stays in it. */
	struct pids seen; /* Every process on the machine, at the last update. */
};

/* Cheap enough for many times a second: it asks only new processes for their parents. */
void family_update(struct family *family);

/* Whether the process has mapped a file whose base name, with its '/', starts so. */
bool process_has_mapped(pid_t pid, const char *start);

#endif
