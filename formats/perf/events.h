/* events.h - the events of a recording, and which of them go into the profile.
 *
 * Cycles and cache misses do not add up, so each event is a metric of its own. */
#ifndef FORMATS_PERF_EVENTS_H
#define FORMATS_PERF_EVENTS_H

#include "formats/shared/reading.h"

struct sighting {
	uint64_t samples;
	uint64_t first; /* The position of the earliest. */
};

static inline void sighting_add(struct sighting *sum, struct sighting more)
{
	if (more.samples && (!sum->samples || more.first < sum->first))
		sum->first = more.first;
	sum->samples += more.samples;
}

/* Starts zeroed. It belongs to one thread at a time. */
struct events {
	struct intern keys;
	struct event *items;
	size_t capacity;
};

/* What tells events apart. */
struct event_key {
	struct span name;
	bool has_period;
	bool hidden_from_perl; /* It passes every filter under --compat, as it does there. */
};

uint32_t events_add(struct events *events, struct event_key key, const struct load *load,
		    const struct perf_options *options);
uint32_t events_metric(const struct events *events, uint32_t id);
void events_note(struct events *events, uint32_t id, struct sighting sighting);
void events_release(struct events *events);

/* Offers those that were noted since the last call. The first counter is the default. */
void events_offer(struct events *events, const struct perf_options *options,
		  struct metrics *metrics);

/* Remarks on those that were not chosen. Fails if a filter matches nothing. */
bool events_finish(struct events *events, const struct perf_options *options, struct load *load,
		   struct error *error);

bool events_is_tracepoint(struct span name);

/* Context switches and migrations, which occur only in the kernel. */
bool events_is_of_scheduler(struct span name);

/* Whether the kernel sees each one occur, so that all can be recorded; the others are sampled. */
bool events_is_occurrence(struct span name);

/* What an event tells about time. */
enum event_role { EVENT_UNTIMED, EVENT_SWITCH, EVENT_CLOCK };

enum event_role events_role(struct span name);

/* Names the events that --off-cpu or --hot-cold had no use for. */
void events_report_untimed(struct events *events, bool clocks_used, struct report *report);

#endif
