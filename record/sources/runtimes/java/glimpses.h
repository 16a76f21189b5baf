/* glimpses.h - what one of the flight recorder's dumps shows of each thread. */
#ifndef RECORD_SOURCES_RUNTIMES_JAVA_GLIMPSES_H
#define RECORD_SOURCES_RUNTIMES_JAVA_GLIMPSES_H

#include "common/model/profile.h"

#define NO_CPU_TIME UINT64_MAX

enum activity {
	RUNS_JAVA,
	WAITS,
	CALLS_NATIVE_CODE, /* The JVM cannot tell whether that works, or waits for a peer. */
};

struct glimpse {
	int64_t tid;
	enum activity activity;
	uint64_t cpu_time; /* Since its birth, in nanoseconds; NO_CPU_TIME before JDK 11. */
	struct sample sample; /* With the dump's time. Its stack lasts only for the visit. */
};

void glimpses_visit(struct span dump, uint64_t time, struct profile *profile,
		    void (*visit)(void *context, struct glimpse), void *context);

#endif
