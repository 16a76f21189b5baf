/* survivor.h - a forked process that cleans up after record, and so has to outlive one that is
 * killed. It leads a process group, and has every signal blocked. */
#ifndef RECORD_SYSTEM_SURVIVOR_H
#define RECORD_SYSTEM_SURVIVOR_H

#include <sys/types.h>

#include "common/base/error.h"

/* A zeroed one has not been started. */
struct survivor {
	pid_t pid;
	int lifeline; /* A socket. Its other end is the survivor's stdin, which ends with record. */
};

/* The survivor runs `serve` and exits. Of record's descriptors it keeps only stderr. */
bool survivor_start(struct survivor *survivor, const char *name, void (*serve)(const void *context),
		    const void *context, struct error *error);

/* Lets go of the lifeline, and returns when the survivor has done. */
void survivor_end(struct survivor *survivor);

/* In a forked process: what makes it a survivor, but for its descriptors. */
void survivor_detach(const char *name);

#endif
