/* child.h - watching and ending processes through pidfds, which a reused pid cannot fool. */
#ifndef RECORD_SYSTEM_CHILD_H
#define RECORD_SYSTEM_CHILD_H

#include "record/target/pids.h"

/* A descriptor that becomes readable when the process exits; -1 if it is gone already. */
int child_watch(pid_t pid);

/* Sends the signal (0 for none), again every so often, and SIGKILL once the grace is over. Returns
 * when the process has exited. The caller still has to reap it. */
void child_stop(pid_t pid, int signal, int grace_ms);
void child_stop_watched(int watch, int signal, int grace_ms);

/* The same for a process and its descendants, with SIGTERM. That is sent only once: many programs
 * take a second one as "at any cost". */
void child_stop_family(pid_t pid, int grace_ms);

#endif
