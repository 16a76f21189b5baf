/* settings.h - what a recording's ActiveSetting events say of how its events were taken.
 * async-profiler writes them in its first chunk only. Zeroed settings are the defaults. */
#ifndef FORMATS_JFR_SETTINGS_H
#define FORMATS_JFR_SETTINGS_H

#include "common/base/span.h"

struct jfr_settings {
	bool samples_by_wall; /* async-profiler's main event is the wall clock. */
	bool samples_by_time; /* It is that or the CPU's clock, and no other counter. */
	bool has_wall; /* It has that beside its main event. */
	uint64_t interval, wall; /* In nanoseconds: of the main event, and of the other. */
	struct jfr_period {
		uint64_t length, since;
	} in_java, in_native; /* Of the JDK's own sampler. */
};

void jfr_settings_note(struct jfr_settings *settings, struct span name, struct span value);

/* Takes a period such as `20 ms`. The earliest holds, as a chunk may end with those of the next. */
void jfr_period_note(struct jfr_period *period, struct span value, uint64_t time);

/* The nanoseconds between two samples of a running thread, or 0 if that is not known. */
uint64_t jfr_cpu_interval(const struct jfr_settings *settings);

/* How many of those the JDK waits between two samples in native code; 0 if no whole number. */
uint64_t jfr_native_slowing(const struct jfr_settings *settings);

/* The nanoseconds between two of async-profiler's wall-clock samples of a thread. */
uint64_t jfr_wall_interval(const struct jfr_settings *settings);

/* The events in a second that a throttle such as `300/s` lets through, or 0 for `off`. */
double jfr_throttle_rate(struct span value);

#endif
