/* samples.h - adds the events of JFR chunks to a profile, through one adder on each thread. */
#ifndef FORMATS_JFR_SAMPLES_H
#define FORMATS_JFR_SAMPLES_H

#include "formats/jfr/events.h"
#include "formats/shared/reading.h"

/* What the events so far have held. It starts zeroed. */
struct jfr_summary {
	struct jfr_totals {
		uint32_t id; /* Of the latest input, once there are events. */
		uint64_t events, truncated, unresolved;
	} metrics[JFR_METRICS];
	bool wall_by_jdk, lacks_methods;
};

/* The adders of one input share the lock, which guards the load's metrics. `intervals` has, by
 * metric, those of its first chunk; a later chunk's samples are scaled to them. */
struct jfr_adder *jfr_adder_open(struct load *load, pthread_mutex_t *lock,
				 const uint64_t *intervals);

/* A fault in the chunk ends it early, and is left there to be checked. */
bool jfr_adder_add(struct jfr_adder *adder, struct jfr_events *events, struct error *error);

/* Call it once no adder adds any more. Returns a bit for each metric that this one has met. */
unsigned jfr_adder_close(struct jfr_adder *adder, struct jfr_summary *summary);

#endif
