/* tasks.h - the recorded machine at one moment: its threads, their names and what they have mapped.
 * It belongs to one thread at a time. */
#ifndef FORMATS_PERF_DATA_TASKS_H
#define FORMATS_PERF_DATA_TASKS_H

#include "common/symbols/process/space.h"
#include "formats/perf/data/file/recording.h"

/* All that a sample needs of its moment. Hold its maps to keep them past the next record. */
struct task_state {
	struct span comm, process,
		cgroup; /* Names that live as long as the tasks; two may be empty. */
	struct space user, kernel;
};

struct tasks *tasks_new(const struct recording *recording, struct objects *objects);
void tasks_free(struct tasks *tasks);

/* Takes any record, in order of time. Fails for one that is too short. */
bool tasks_apply(struct tasks *tasks, const struct record *record);

void tasks_state(struct tasks *tasks, struct origin origin, struct task_state *state);
uint32_t tasks_threads(struct tasks *tasks, int32_t pid); /* How many are alive. */
struct span tasks_cgroup(const struct tasks *tasks, uint64_t id); /* For the state. */

/* Forgets the names and the objects that no task has any more. No state may be in use. */
void tasks_sweep(struct tasks *tasks);

#endif
