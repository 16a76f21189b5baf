/* spaces.h - remembers what each process had mapped, so that an address can be named after the
 * process has gone. A fork or an exec begins a new address space.
 * A zeroed set is empty. */
#ifndef RECORD_TASKS_SPACES_H
#define RECORD_TASKS_SPACES_H

#include "common/tables/intern.h"
#include "record/target/target.h"
#include "record/tasks/names.h"
#include "record/tasks/ring.h"

struct region {
	uint64_t start, end, offset;
	uint32_t source; /* Its path among the sources. */
};

struct task_space {
	pid_t pid;
	pid_t root; /* A process, alive at the start, that sees the same files. */
	uint64_t began; /* Nanoseconds on CLOCK_BOOTTIME, as bpftrace counts them. */
	struct task_space *earlier; /* Of the same pid. */
	struct region *regions; /* A later one hides an earlier. */
	size_t count, capacity;
};

struct spaces {
	struct intern pids;
	struct task_space **latest; /* By the pid's id. */
	size_t latest_capacity;

	struct intern sources; /* Paths of files and of perf maps, and "[vdso]". */
	struct names names; /* By source. */

	struct ring *rings;
	size_t ring_count;
	struct task_event *queue; /* Owns the bodies. */
	size_t queued, queue_capacity;
	bool incomplete; /* Some events were lost. */
};

/* The process as it is now, unless it is known already. */
const struct task_space *spaces_add(struct spaces *spaces, pid_t pid);

/* Adds the target, and from now on learns of its forks, execs and mappings, provided that
 * spaces_update() is called several times a second. */
bool spaces_follow(struct spaces *spaces, const struct target *target, struct error *error);
void spaces_update(struct spaces *spaces);

/* The space that the process had at that time, or NULL. */
const struct task_space *spaces_find(const struct spaces *spaces, pid_t pid, uint64_t time);

/* NULL if nothing is mapped there. Here and below, the space may be NULL. */
const struct region *space_region(const struct task_space *space, uint64_t address);

/* Adds a frame's name as collapse-perf gives it: the symbol, else [file], else [unknown]. */
void spaces_name(struct spaces *spaces, const struct task_space *space, uint64_t address,
		 struct buffer *out);

void spaces_release(struct spaces *spaces);

#endif
