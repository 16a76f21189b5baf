/* watch.h - awaits and ends processes, which need not be our children.
 *
 * A watch holds the time at which its process started, so a reused pid does not fool it. A pidfd
 * would do too, but old kernels and some sandboxes have none. */
#ifndef RECORD_SYSTEM_WATCH_H
#define RECORD_SYSTEM_WATCH_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A zeroed one is of a process that is gone. */
struct watch {
	pid_t pid;
	uint64_t started;
};

struct watch watch_of(pid_t pid);
bool watch_is_alive(struct watch watch);

/* Returns whether the process has exited within that time. */
bool watch_await(struct watch watch, int patience_ms);

/* Sends the signal (0 for none), again every so often, and SIGKILL once the grace is over. Returns
 * when the process has exited. Its parent still has to reap it. */
void watch_stop(struct watch watch, int signal, int grace_ms);

/* The same for a process and its descendants, with SIGTERM. That is sent only once: many programs
 * take a second one as "at any cost". */
void watch_stop_family(pid_t pid, int grace_ms);

#endif
