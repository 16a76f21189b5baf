/* wakers.h - turns a sample of sched:sched_waking into the frames that go on top of the wait that
 * it ends. As in bcc's offwaketime, they run from the waker's leaf up to its name. */
#ifndef FORMATS_PERF_MODES_WAKERS_H
#define FORMATS_PERF_MODES_WAKERS_H

#include "common/model/path.h"
#include "common/model/profile.h"
#include "common/tables/dict.h"
#include "formats/perf/sample.h"

/* The bits of a tracepoint's common_flags. */
enum { IN_HARD_INTERRUPT = 0x08, IN_SOFT_INTERRUPT = 0x10 };

/* A thread that sends on a local socket runs the receiver's soft interrupt itself. These two
 * functions together tell that from the interrupts of devices, which any thread may have to run. */
#define LOCAL_DELIVERY "process_backlog"
#define CALLS_SOFT_INTERRUPTS "__local_bh_enable_ip"

/* Set the profile, zero the rest, and release that at the end. */
struct wakers {
	struct profile *profile;
	struct dict local_ids; /* By the kernel's id of a thread, that in our pid namespace. */
};

/* Takes the sample of any tracepoint, with its leaf first and its thread's name last. If it is a
 * wakeup, this returns the thread that it wakes, and leaves the waker in `path`. Else it returns 0,
 * and has only learnt the ids of the sample's thread. */
int64_t wakers_read(struct wakers *wakers, const struct perf_sample *sample, struct path *path);

#endif
