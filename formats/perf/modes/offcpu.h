/* offcpu.h - weighs the stack at which a thread left the CPU by the microseconds until it came
 * back. Everything must arrive in order of time. */
#ifndef FORMATS_PERF_MODES_OFFCPU_H
#define FORMATS_PERF_MODES_OFFCPU_H

#include "formats/perf/modes/latency.h"

/* Under --hot-cold, each frame of a wait but its root is FRAME_OFF_CPU. With `calls`, the waits go
 * to those instead of the ledger. */
struct offcpu *offcpu_open(const struct ledger *ledger, struct latency *calls);

/* Ends the waits that are still open at --until, or else at the latest time seen. */
void offcpu_close(struct offcpu *offcpu);

void offcpu_advance(struct offcpu *offcpu, uint64_t time);

/* A sample taken as a thread leaves. `path` has its root first. The text of
 * sched:sched_switch also says why, and which thread comes back. */
void offcpu_block(struct offcpu *offcpu, const struct perf_sample *sample, uint32_t labels,
		  const struct path *path, bool rooted);

/* The switch record that follows such a sample. Returns false if there was no sample. */
bool offcpu_confirm(struct offcpu *offcpu, int64_t tid, bool preempted);

/* Both of the above at once, for a switch record with no sample. */
void offcpu_block_unsampled(struct offcpu *offcpu, const struct perf_sample *thread,
			    uint32_t labels, const struct path *path, bool rooted, bool preempted);

/* The frames that go on top of the thread's wait, after a `--`: see wakers.h. */
void offcpu_wake(struct offcpu *offcpu, int64_t tid, uint64_t time, const struct path *waker);

void offcpu_resume(struct offcpu *offcpu, int64_t tid, uint64_t time);

/* Counts the open waits up to the time, from which they go on. */
void offcpu_cut(struct offcpu *offcpu, uint64_t time);

/* After profile_shed_tables(). */
void offcpu_renumber(struct offcpu *offcpu, const struct profile *old);

#endif
