/* metrics.h - the metrics that a format's inputs offer, and the choice of one by --metric.
 * A zeroed set is empty. It belongs to one thread at a time. */
#ifndef FORMATS_METRICS_H
#define FORMATS_METRICS_H

#include "common/model/profile.h"
#include "common/model/report.h"

struct metrics {
	const char *asked; /* NULL to take the preferred one, or else the first. */
	bool wants_all;

	/* Private. */
	struct intern keys; /* The name, a NUL, the unit and a NUL. */
	uint32_t preferred;
	bool has_preferred;
};

/* Returns the metric's number, the same in every file. Add only those that the input has.
 * The unit is as in a struct metric, or empty. */
uint32_t metrics_add(struct metrics *metrics, struct span name, struct span unit);

/* Makes it the default, unless an earlier call has named one. */
void metrics_prefer(struct metrics *metrics, uint32_t metric);

/* False once it is certain that the metric's samples would be dropped. */
bool metrics_need(const struct metrics *metrics, uint32_t metric);

/* Keeps one in the sealed profile, and remarks on the others. Fails if none is the one asked. */
bool metrics_choose(const struct metrics *metrics, struct profile *profile, struct report *report,
		    struct error *error);

void metrics_release(struct metrics *metrics);

#endif
