/* pids.h - a list of distinct process or thread ids. A zeroed list is empty. */
#ifndef RECORD_SYSTEM_PIDS_H
#define RECORD_SYSTEM_PIDS_H

#include <sys/types.h>

#include "common/base/buffer.h"

struct pids {
	pid_t *items;
	size_t count, capacity;
};

bool pids_has(const struct pids *pids, pid_t pid);

/* Does nothing if the id is there already. */
void pids_add(struct pids *pids, pid_t pid);

/* Every process on the machine; every thread of one process. */
struct pids pids_of_machine(void);
struct pids pids_of_threads(pid_t pid);

/* Adds the live descendants of those in the list, each after its parent. */
void pids_add_descendants(struct pids *family);

/* Adds "812,813". */
void pids_print(const struct pids *pids, struct buffer *out);

void pids_release(struct pids *pids);

/* A field of /proc/PID/status, such as "PPid". The text lies in `status`, and is empty if there is
 * none; the number is then -1. */
struct span pid_status_text(pid_t pid, const char *field, struct buffer *status);
long pid_status(pid_t pid, const char *field);

/* The letter for a task's state, as ps shows it; 'X' if it is gone. */
char pid_state(pid_t pid);

/* Whether any thread of the process is. */
bool pid_is_alive(pid_t pid);

/* The thread under which /proc shows the process's memory: the main one, unless that has exited. */
pid_t pid_living_thread(pid_t pid);

#endif
