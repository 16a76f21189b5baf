/* spaces.h - remembers what each process had mapped, so that an address can be named after the
 * process has gone. A fork or an exec begins a new address space.
 * A zeroed set is empty. */
#ifndef RECORD_TARGET_TASKS_SPACES_H
#define RECORD_TARGET_TASKS_SPACES_H

#include "common/symbols/process/walker.h"
#include "common/tables/dict.h"
#include "formats/perf/data/site-namer.h"
#include "record/system/ring.h"
#include "record/target/target.h"

struct task_space {
	pid_t pid;
	pid_t root; /* A process, alive at the start, that sees the same files. */
	uint64_t began; /* Nanoseconds on CLOCK_BOOTTIME, as bpftrace counts them. */
	struct task_space *earlier; /* Of the same pid. */
	struct space space;
};

struct spaces {
	struct dict latest; /* By pid, a pointer to its latest space. */
	struct objects *objects; /* NULL until the first process is added. */
	struct walker walker;
	struct site_namer namer;
	bool inlines; /* Name by debug information, as perf's DWARF stacks are. */

	struct ring *rings;
	size_t ring_count;
	LIST_OF(struct task_event) queue; /* Owns the bodies. */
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

/* Replaces `frames` with those that collapse-perf gives an address, the leaf first. The profile
 * must be the same each time. */
void spaces_frames(struct spaces *spaces, struct profile *profile, const struct task_space *space,
		   uint64_t address, struct path *frames);

/* Reports which files could not lend their names, and what would cure that. */
void spaces_explain(struct spaces *spaces, struct report *report);

void spaces_release(struct spaces *spaces);

#endif
