/* samples.h - adds the events of JFR chunks to a profile. */
#ifndef FORMATS_JFR_SAMPLES_H
#define FORMATS_JFR_SAMPLES_H

#include "formats/jfr/events.h"
#include "formats/shared/reading.h"

/* What the chunks so far have held. It starts zeroed. */
struct jfr_summary {
	struct jfr_totals {
		uint32_t number; /* From metrics_add(), once there are events. */
		uint64_t events, truncated, unresolved;
	} metrics[JFR_METRICS];
	unsigned in_input; /* A bit for each metric that the input in hand has. */
	struct jfr_settings settings; /* Of the input in hand. */
	struct jfr_throttled throttled;
	bool wall_by_jdk, lost, lacks_methods;
};

/* A fault in the chunk ends it early, and is left there to be checked. */
bool jfr_add_samples(struct load *load, struct jfr_chunk *chunk, struct jfr_summary *summary,
		     struct error *error);

#endif
