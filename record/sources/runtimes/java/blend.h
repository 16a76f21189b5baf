/* blend.h - one profile of a JVM's CPU time, from the kernel's samples and the flight recorder's.
 *
 * The kernel sees every thread, the collector's and the compilers' too, at a true rate, but cannot
 * name Java's methods. The recorder names them, but sees nothing else, and misses many samples. So
 * every weight is the kernel's, and a sample that fell in Java code takes the stack that the
 * recorder saw on that thread at the nearest time. */
#ifndef RECORD_SOURCES_RUNTIMES_JAVA_BLEND_H
#define RECORD_SOURCES_RUNTIMES_JAVA_BLEND_H

#include "common/model/view/view.h"

/* Stands for the Java frames that are not known: those under native code, for one. */
#define BLEND_UNNAMED "[JIT code]"

/* Times are in nanoseconds, and on the recorder's clock. */
struct blend_options {
	uint64_t clock_offset; /* Added to the time of a native sample. */
	uint64_t period;
	uint64_t start; /* Earlier samples are left out. */
	unsigned cpus; /* The recorder keeps up while some are idle. 0 at a rate of the user's. */
	bool may_join_late; /* A JVM may have run for a while before its recorder did. */
};

struct blend_gaps {
	weight_t unnamed; /* In Java code for which the recorder has no stack. */
	size_t seen, within_reach; /* The samples that the recorder has, and could have had. */
	bool misses_most;
	bool is_blind; /* It misses them though it kept up, so most stay unnamed. */
};

/* Replaces `java` with the blend. Both views need their samples, and `native` its places too. */
bool blend(struct view *java, const struct view *native, struct blend_options options,
	   struct blend_gaps *gaps, struct error *error);

#endif
