/* cleanup-process.h - a forked process that cleans up after record, and so has to outlive one that
 * is killed. It leads a process group, and has every signal blocked. */
#ifndef RECORD_SYSTEM_CLEANUP_PROCESS_H
#define RECORD_SYSTEM_CLEANUP_PROCESS_H

#include <sys/types.h>

#include "common/base/error.h"

/* A zeroed one has not been started. */
struct cleanup_process {
	pid_t pid;
	int lifeline; /* A socket. Its other end is the process's stdin, which ends with record. */
};

/* The cleanup process runs `serve` and exits. Of record's descriptors it keeps only stderr. */
bool cleanup_process_start(struct cleanup_process *process, const char *name,
			   void (*serve)(const void *context), const void *context,
			   struct error *error);

/* Lets go of the lifeline, and returns when the cleanup process has done. */
void cleanup_process_end(struct cleanup_process *process);

/* In a forked process: what makes it a cleanup process, but for its descriptors. */
void cleanup_process_detach(const char *name);

#endif
